#include "import/units.h"

IsoNamedUnit
iso_unit_from_name (const char *name)
{
  static const struct {
    const char *names[3];
    IsoNamedUnit unit;
  } units[] = {
    { { "nanoseconds", "nanosecond", "ns" }, { ISO_UNIT_NANOSECONDS, 0 } },
    { { "microseconds", "microsecond", "us" }, { ISO_UNIT_NANOSECONDS, 3 } },
    { { "milliseconds", "millisecond", "ms" }, { ISO_UNIT_NANOSECONDS, 6 } },
    { { "seconds", "second", "s" }, { ISO_UNIT_NANOSECONDS, 9 } },
    { { "bytes", "byte", "b" }, { ISO_UNIT_BYTES, 0 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (units[i].names); j++) {
      if (g_ascii_strcasecmp (name, units[i].names[j]) == 0)
        return units[i].unit;
    }
  }
  return (IsoNamedUnit){ ISO_UNIT_COUNT, 0 };
}
