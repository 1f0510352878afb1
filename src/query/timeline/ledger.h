#pragma once

#include "query/timeline/stretches.h"

/* What a strand has added up to by some time. */
typedef struct {
  double cost[ISO_N_LAYERS];
  double time; /* that its stretches cover */
} IsoSums;

/* A strand's running sums, noted only where each batch of its stretches begins. So it is small and
 * quick to make, and the sums at any time take a search and at most one batch. It begins as all
 * zeros but for its strand and its layers. */
typedef struct {
  IsoStrand strand;
  const guint8 *layers; /* of each stack; borrowed */
  IsoNumbers start;     /* of each batch */
  ISO_VECTOR (IsoSums) before;
  IsoSums total;
} IsoLedger;

/* Enters the batch that a walk of its strand has just read, and returns that batch's sums. */
IsoSums iso_ledger_add (IsoLedger *ledger, const IsoStrandWalk *walk);
void iso_ledger_clear (IsoLedger *ledger);

/* Reads a ledger at ascending times. It begins as all zeros but for the ledger. */
typedef struct {
  const IsoLedger *ledger;
  IsoStrandWalk walk;
  gsize n_counted; /* of the walk's batch */
  IsoSums sums;
} IsoLedgerReader;

/* A stretch that is under way at the time counts in proportion. */
IsoSums iso_ledger_read (IsoLedgerReader *reader, double time);
void iso_ledger_reader_clear (IsoLedgerReader *reader);

/* The time in [from, to) for which the thread was at what the strand measures. */
double iso_ledger_busy_time (const IsoLedger *ledger, double from, double to);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoLedgerReader, iso_ledger_reader_clear)
