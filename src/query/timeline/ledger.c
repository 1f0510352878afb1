#include "query/timeline/ledger.h"

/* Masks take the place of branches, which would be taken at random. */
static void
add_stretches (IsoSums *sums, const IsoStretch *stretches, gsize n, const guint8 *layers,
               double part)
{
  IsoCost all = 0, kept = 0, lit = 0;
  IsoTime time = 0;

  for (const IsoStretch *stretch = stretches; stretch < stretches + n; stretch++) {
    IsoLayer layer = layers[stretch->stack];

    all += stretch->cost;
    kept += stretch->cost & -(IsoCost) (layer >= ISO_LAYER_KEPT);
    lit += stretch->cost & -(IsoCost) (layer >= ISO_LAYER_LIT);
    time += stretch->end - stretch->start;
  }
  sums->cost[ISO_LAYER_ALL] += part * all;
  sums->cost[ISO_LAYER_KEPT] += part * kept;
  sums->cost[ISO_LAYER_LIT] += part * lit;
  sums->time += part * time;
}

IsoSums
iso_ledger_add (IsoLedger *ledger, const IsoStrandWalk *walk)
{
  IsoSums batch = { 0 };

  iso_vector_push (&ledger->start, walk->batch[0].start);
  iso_vector_push (&ledger->before, ledger->total);
  add_stretches (&batch, walk->batch, walk->length, ledger->layers, 1);
  for (IsoLayer layer = 0; layer < ISO_N_LAYERS; layer++)
    ledger->total.cost[layer] += batch.cost[layer];
  ledger->total.time += batch.time;
  return batch;
}

void
iso_ledger_clear (IsoLedger *ledger)
{
  iso_vector_free (&ledger->start);
  iso_vector_free (&ledger->before);
}

IsoSums
iso_ledger_read (IsoLedgerReader *reader, double time)
{
  const IsoLedger *ledger = reader->ledger;
  IsoStrandWalk *walk = &reader->walk;

  if (walk->n_batches < ledger->start.len && ledger->start.data[walk->n_batches] <= time) {
    gsize batch = iso_first_after (&ledger->start, walk->n_batches + 1, time) - 1;

    walk->strand = &ledger->strand;
    iso_strand_walk_skip (walk, batch, ledger->start.data[batch]);
    iso_strand_walk_next (walk);
    reader->n_counted = 0;
    reader->sums = ledger->before.data[batch];
  }

  const IsoStretch *first = walk->batch + reader->n_counted;

  while (reader->n_counted < walk->length && walk->batch[reader->n_counted].end <= time)
    reader->n_counted++;

  const IsoStretch *next = walk->batch + reader->n_counted;

  add_stretches (&reader->sums, first, next - first, ledger->layers, 1);

  IsoSums sums = reader->sums;

  if (reader->n_counted < walk->length && next->start < time)
    add_stretches (&sums, next, 1, ledger->layers,
                   (time - next->start) / (next->end - next->start));
  return sums;
}

void
iso_ledger_reader_clear (IsoLedgerReader *reader)
{
  iso_strand_walk_clear (&reader->walk);
}

/* Where samples are times, those are more exact than the gaps between them. */
static double
busy_until (IsoLedgerReader *reader, double time)
{
  const IsoStrand *strand = &reader->ledger->strand;
  IsoSums sums = iso_ledger_read (reader, time);

  return strand->period == 0 ? sums.cost[ISO_LAYER_ALL] / strand->coefficient : sums.time;
}

double
iso_ledger_busy_time (const IsoLedger *ledger, double from, double to)
{
  g_auto (IsoLedgerReader) reader = { ledger };
  double before = busy_until (&reader, from);

  return busy_until (&reader, to) - before;
}
