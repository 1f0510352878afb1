#include "base/decimal.h"

#define MAX_EXPONENT 9999

static inline bool
take_sign (IsoText *text)
{
  if (iso_text_take (text, "-"))
    return true;
  iso_text_take (text, "+");
  return false;
}

static inline gsize
take_digits (IsoText *text, IsoDecimal *number, bool fraction)
{
  const char *start = text->start;

  for (; text->start < text->end && (guint8) (*text->start - '0') < 10; text->start++) {
    if (G_LIKELY (number->digits < G_MAXUINT64 / 10)) {
      number->digits = number->digits * 10 + (*text->start - '0');
      number->exponent -= fraction;
    } else {
      number->exponent += !fraction;
    }
  }
  return text->start - start;
}

static inline void
take_exponent (IsoText *text, IsoDecimal *number)
{
  if (iso_text_is_empty (*text) || (*text->start | 0x20) != 'e')
    return;

  IsoText rest = { text->start + 1, text->end };
  int sign = take_sign (&rest) ? -1 : 1;
  guint64 exponent;

  if (iso_text_take_decimal (&rest, &exponent)) {
    number->exponent += sign * (int) MIN (exponent, MAX_EXPONENT);
    *text = rest;
  }
}

bool
iso_text_take_number (IsoText *text, IsoDecimal *number)
{
  IsoText rest = *text;
  IsoDecimal read = { .negative = take_sign (&rest) };
  gsize n_digits = take_digits (&rest, &read, false);

  if (iso_text_take (&rest, "."))
    n_digits += take_digits (&rest, &read, true);
  if (n_digits == 0)
    return false;
  take_exponent (&rest, &read);
  *text = rest;
  *number = read;
  return true;
}

bool
iso_decimal_scale (IsoDecimal number, int decimals, gint64 *value)
{
  guint64 digits = number.digits;
  int shift = number.exponent + decimals;

  for (; shift > 0 && digits != 0; shift--) {
    if (__builtin_mul_overflow (digits, 10, &digits))
      return false;
  }
  for (; shift < 0 && digits != 0; shift++)
    digits = digits / 10 + (shift == -1 && digits % 10 >= 5);
  if (digits > G_MAXINT64)
    return false;
  *value = number.negative ? -(gint64) digits : (gint64) digits;
  return true;
}

int
iso_decimal_places (IsoDecimal number)
{
  int places = number.digits != 0 ? -number.exponent : 0;

  for (; places > 0 && number.digits % 10 == 0; places--)
    number.digits /= 10;
  return MAX (places, 0);
}

bool
iso_text_take_scaled (IsoText *text, int decimals, gint64 *value)
{
  IsoText rest = *text;
  IsoDecimal number;

  if (!iso_text_take_number (&rest, &number) || !iso_decimal_scale (number, decimals, value))
    return false;
  *text = rest;
  return true;
}
