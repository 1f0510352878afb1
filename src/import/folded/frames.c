#include "import/folded/frames.h"

#include "import/scan.h"

/* py-spy writes "name (file.py:42)". The label stays whole as the name, as other viewers show it.
 */
static IsoFrameId
add_frame (IsoBuilder *builder, IsoText name, IsoModuleId module, bool inlined)
{
  IsoFrame frame = { .inlined = inlined };
  IsoText place = name;
  const char *open;

  if (iso_text_take_suffix (&place, ")") && (open = iso_text_find (place, " (")) != NULL) {
    place.start = open + 2;
    if (iso_text_take_line_number (&place, &frame.line))
      frame.file = iso_builder_file (builder, iso_builder_text (builder, place));
  }
  frame.function =
      iso_builder_function (builder, iso_builder_text (builder, name), module, frame.file);
  return iso_builder_frame (builder, frame);
}

static IsoModuleId
take_module_mark (IsoBuilder *builder, IsoText *label)
{
  if (iso_text_take_suffix (label, "_[k]"))
    return iso_builder_module (builder, iso_builder_string (builder, "[kernel]"), 0,
                               ISO_MODULE_KERNEL);
  /* The digits are async-profiler's marks for interpreted and for quickly compiled Java. */
  if (iso_text_take_suffix (label, "_[j]") || iso_text_take_suffix (label, "_[0]") ||
      iso_text_take_suffix (label, "_[1]"))
    return iso_builder_module (builder, iso_builder_string (builder, "[jit]"), 0, ISO_MODULE_JIT);
  return 0;
}

IsoFoldedFrame
iso_folded_frame (IsoBuilder *builder, IsoText label, IsoModuleId caller)
{
  bool inlined = iso_text_take_suffix (&label, "_[i]");
  IsoModuleId module = inlined ? caller : take_module_mark (builder, &label);

  return (IsoFoldedFrame){ add_frame (builder, label, module, inlined), module, inlined };
}
