#include "native/objdump.h"

#include "base/child.h"
#include "base/error.h"
#include "base/text.h"

#include <elf.h>
#include <glib/gi18n.h>

#define MNEMONIC_WIDTH 7

static const struct {
  guint machine;
  const char *triplet;
} cross_tools[] = {
  { EM_X86_64, "x86_64-linux-gnu" },      { EM_386, "i686-linux-gnu" },
  { EM_AARCH64, "aarch64-linux-gnu" },    { EM_ARM, "arm-linux-gnueabihf" },
  { EM_RISCV, "riscv64-linux-gnu" },      { EM_PPC64, "powerpc64le-linux-gnu" },
  { EM_PPC, "powerpc-linux-gnu" },        { EM_S390, "s390x-linux-gnu" },
  { EM_MIPS, "mips64el-linux-gnuabi64" },
};

static const char *const address_loads[] = { "adr", "ld", "prfm", NULL };
static const char *const branches[] = {
  "j", "call", "loop", "b\t", "b.", "bl\t", "cb", "tb", NULL
};

static bool
starts_with_any (IsoText text, const char *const *prefixes)
{
  while (*prefixes != NULL && !iso_text_has_prefix (text, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

static const char *
triplet_of (guint machine)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cross_tools); i++) {
    if (cross_tools[i].machine == machine)
      return cross_tools[i].triplet;
  }
  return NULL;
}

/* The hex digits that end a text, with any "0x" before them. */
static IsoText
last_number (IsoText text)
{
  IsoText number = { text.end, text.end };

  while (number.start > text.start && g_ascii_isxdigit (number.start[-1]))
    number.start--;
  if (number.start - text.start >= 2 && memcmp (number.start - 2, "0x", 2) == 0)
    number.start -= 2;
  return number;
}

/* A jump or call ends in "1f40 <name>", and so do loads of an address and comments about one. In a
 * file with no symbols it ends in "0x1f40", as constants do, so there the mnemonic must tell. */
static void
split_target (IsoMachineInstruction *instruction, IsoText *text)
{
  const char *name = memmem (text->start, iso_text_length (*text), " <", 2);
  const char *comment = memmem (text->start, iso_text_length (*text), "  // ", 5);
  const char *end = name != NULL ? name : comment != NULL ? comment : text->end;
  IsoText number = last_number ((IsoText){ text->start, end });
  IsoText before = iso_text_strip ((IsoText){ text->start, number.start });
  bool bare = iso_text_take (&number, "0x");

  if (iso_text_is_empty (before) || strchr ("#;@/(*:$-+", before.end[-1]) != NULL)
    return;
  if (name != NULL ? starts_with_any (*text, address_loads)
                   : !bare || !starts_with_any (*text, branches))
    return;
  instruction->branches = iso_text_take_hex (&number, &instruction->target);
  text->end = end;
}

/* objdump names a constant after whatever symbol comes before it, which only misleads. */
static void
drop_nearest_symbol (IsoText *text)
{
  const char *name = memmem (text->start, iso_text_length (*text), " <", 2);

  if (name == NULL || text->end[-1] != '>')
    return;

  IsoText offset = last_number ((IsoText){ name, text->end - 1 });

  if (offset.start[-1] == '+')
    text->end = name;
}

/* Most targets put tabs between the mnemonic, the operands and the comment. */
static const char *
copy_without_tabs (IsoMachineCode *code, IsoText text, GString *scratch)
{
  g_string_truncate (scratch, 0);
  for (const char *at = text.start; at < text.end; at++) {
    g_string_append_c (scratch, *at == '\t' ? ' ' : *at);
    while (*at == '\t' && scratch->len < MNEMONIC_WIDTH)
      g_string_append_c (scratch, ' ');
  }
  return iso_arena_copy (&code->arena, scratch->str, scratch->len);
}

static void
parse_line (IsoMachineCode *code, IsoText line, GString *scratch)
{
  IsoMachineInstruction instruction = { 0 };

  iso_text_skip_blanks (&line);
  if (!iso_text_take_hex (&line, &instruction.address) || !iso_text_take (&line, ":\t"))
    return;

  /* The name of a symbol could imitate an instruction. */
  if (code->instructions.len > 0 &&
      instruction.address <= iso_vector_last (&code->instructions).address)
    return;
  line = iso_text_strip (line);
  split_target (&instruction, &line);
  drop_nearest_symbol (&line);
  instruction.text = copy_without_tabs (code, line, scratch);
  iso_vector_push (&code->instructions, instruction);
}

IsoMachineCode *
iso_machine_code_parse (GBytes *output)
{
  IsoMachineCode *code = g_new0 (IsoMachineCode, 1);
  g_autoptr (GString) scratch = g_string_new (NULL);
  gsize size;
  const char *bytes = g_bytes_get_data (output, &size);
  g_autofree char *text = g_utf8_make_valid (size > 0 ? bytes : "", (gssize) size);

  for (const char *line = text; *line != '\0';) {
    const char *end = strchrnul (line, '\n');

    parse_line (code, (IsoText){ line, end }, scratch);
    line = end + (*end != '\0');
  }
  return code;
}

static char *
choose_program (const char *triplet)
{
  g_autofree char *cross = triplet != NULL ? g_strconcat (triplet, "-objdump", NULL) : NULL;
  g_autofree char *found = cross != NULL ? g_find_program_in_path (cross) : NULL;

  return g_strdup (found != NULL ? cross : "objdump");
}

static void
explain_failure (const GError *cause, const char *program, const char *triplet, GError **error)
{
  if (g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    iso_fail (error, ISO_ERROR_FAILED, "%s",
              _ ("objdump isn’t installed; it is in the package binutils"));
  else if (cause->domain == ISO_ERROR && triplet != NULL && g_str_equal (program, "objdump"))
    iso_fail (error, ISO_ERROR_FAILED,
              _ ("%s; for code of another architecture, install %s-objdump"), cause->message,
              triplet);
  else
    g_propagate_error (error, g_error_copy (cause));
}

IsoMachineCode *
iso_objdump (const char *path, guint machine, guint64 start, guint64 end, IsoSyntax syntax,
             GCancellable *cancellable, GError **error)
{
  const char *triplet = triplet_of (machine);
  g_autofree char *program = choose_program (triplet);
  g_autofree char *from = g_strdup_printf ("--start-address=0x%" G_GINT64_MODIFIER "x", start);
  g_autofree char *to = g_strdup_printf ("--stop-address=0x%" G_GINT64_MODIFIER "x", end);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) cause = NULL;

  /* Nothing but an absolute path is sure not to be read as an option or as "@FILE". */
  g_assert (g_path_is_absolute (path));

  /* A debug link is a path from an untrusted file, and following one can start a download. */
  g_strv_builder_add_many (builder, program, "--disassemble", "--disassemble-zeroes", "--demangle",
                           "--no-show-raw-insn", "--wide", "--dwarf=no-follow-links", from, to,
                           NULL);
  if (syntax == ISO_SYNTAX_INTEL && (machine == EM_X86_64 || machine == EM_386))
    g_strv_builder_add (builder, "--disassembler-options=intel");
  g_strv_builder_add (builder, path);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  g_autoptr (GBytes) output = iso_child_run ((const char *const *) argv, NULL, cancellable, &cause);

  if (output == NULL) {
    explain_failure (cause, program, triplet, error);
    return NULL;
  }
  return iso_machine_code_parse (output);
}

void
iso_machine_code_free (IsoMachineCode *code)
{
  iso_vector_free (&code->instructions);
  iso_arena_clear (&code->arena);
  g_free (code);
}
