#include "native/expression.h"

#include <dwarf.h>

#define MAX_VALUES 16

static bool
load (const IsoOperation *operation, const IsoUnwinder *unwinder, guint64 *value)
{
  guint8 code = operation->code;
  guint64 offset = 0;
  bool known = true;

  if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
    *value = code - DW_OP_lit0;
  } else if (code >= DW_OP_const1u && code <= DW_OP_consts) {
    *value = operation->first;
  } else if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
    known = iso_unwinder_get (unwinder, code - DW_OP_breg0, value);
    offset = operation->first;
  } else if (code == DW_OP_bregx || code == DW_OP_regx) {
    known = iso_unwinder_get (unwinder, operation->first, value);
    offset = code == DW_OP_bregx ? operation->second : 0;
  } else {
    known = false;
  }
  if (known)
    *value += offset;
  return known;
}

static bool
combine (guint8 code, guint64 *left, guint64 right)
{
  switch (code) {
  case DW_OP_plus:
    *left += right;
    return true;
  case DW_OP_minus:
    *left -= right;
    return true;
  case DW_OP_mul:
    *left *= right;
    return true;
  case DW_OP_and:
    *left &= right;
    return true;
  case DW_OP_or:
    *left |= right;
    return true;
  case DW_OP_shl:
    *left = right < 64 ? *left << right : 0;
    return true;
  case DW_OP_shr:
    *left = right < 64 ? *left >> right : 0;
    return true;
  case DW_OP_ge:
    *left = (gint64) *left >= (gint64) right;
    return true;
  case DW_OP_lt:
    *left = (gint64) *left < (gint64) right;
    return true;
  default:
    return false;
  }
}

bool
iso_expression_evaluate (IsoExpression expression, const IsoUnwinder *unwinder,
                         guint64 frame_address, guint64 *result)
{
  guint64 values[MAX_VALUES];
  gsize n = 0;

  for (gsize i = 0; i < expression.n_operations; i++) {
    const IsoOperation *operation = &expression.operations[i];
    guint8 code = operation->code;

    if (n == MAX_VALUES)
      return false;
    if (code == DW_OP_call_frame_cfa)
      values[n++] = frame_address;
    else if (load (operation, unwinder, &values[n]))
      n++;
    else if (n > 0 && code == DW_OP_plus_uconst)
      values[n - 1] += operation->first;
    else if ((n > 0 && code == DW_OP_drop) ||
             (n > 1 && combine (code, &values[n - 2], values[n - 1])))
      n--;
    else if (n == 0 || code != DW_OP_deref ||
             !iso_unwinder_read (unwinder, values[n - 1], &values[n - 1]))
      return false;
  }
  if (n > 0)
    *result = values[n - 1];
  return n > 0;
}
