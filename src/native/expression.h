#pragma once

#include "native/unwind.h"

typedef struct {
  guint8 code; /* DW_OP_… */
  guint64 first;
  guint64 second;
} IsoOperation;

/* The DWARF expressions of unwind tables: arithmetic on registers and the stack, without branches.
 */
typedef struct {
  const IsoOperation *operations;
  gsize n_operations;
} IsoExpression;

/* `frame_address` is the canonical frame address, where that is known already. Fails for anything
 * that is unknown or malformed. */
bool iso_expression_evaluate (IsoExpression expression, const IsoUnwinder *unwinder,
                              guint64 frame_address, guint64 *result);
