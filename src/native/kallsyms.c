#include "native/kallsyms.h"

#include "base/source.h"
#include "native/bytes.h"
#include "native/search.h"

#include <elf.h>

#define MAX_KALLSYMS_BYTES (256 << 20)

/* The last function of a module has nothing after it to tell its size. */
#define MAX_FUNCTION_BYTES ((guint64) 256 * 1024)

struct IsoKallsyms {
  GBytes *text; /* which the names point into */
  IsoSymbolTable own;
  GHashTable *tables; /* of the modules */
  guint64 text_start;
  guint64 stext_start;
};

static void
free_table (gpointer table)
{
  iso_symbol_table_clear (table);
  g_free (table);
}

/* The kernel gives its file no size, so it can't be read as a source. */
static GBytes *
read_text (const char *path, GError **error)
{
  char *text;
  gsize length;

  if (g_str_equal (path, ISO_RUNNING_KALLSYMS))
    return g_file_get_contents (path, &text, &length, error) ? g_bytes_new_take (text, length)
                                                             : NULL;

  g_autoptr (IsoSource) source = iso_source_open_regular (path, error);

  return source != NULL ? iso_source_read_all (source, MAX_KALLSYMS_BYTES, NULL, error) : NULL;
}

static IsoSymbolTable *
get_table (IsoKallsyms *kallsyms, const char *module)
{
  IsoSymbolTable *table = g_hash_table_lookup (kallsyms->tables, module);

  if (table == NULL) {
    table = g_new0 (IsoSymbolTable, 1);
    g_hash_table_insert (kallsyms->tables, (char *) module, table);
  }
  return table;
}

/* "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". The words get their NULs in place. */
static void
read_line (IsoKallsyms *kallsyms, IsoText line)
{
  guint64 address;

  if (!iso_text_take_hex (&line, &address) || address == 0 || iso_text_length (line) < 4)
    return;

  char type = line.start[1];
  char *start = (char *) line.start + 3;
  IsoText name = { start, start + strcspn (start, " \t\r\n") };
  char *module = name.end < line.end ? memchr (name.end, '[', line.end - name.end) : NULL;

  start[iso_text_length (name)] = '\0';
  if (module != NULL)
    module[strcspn (module, "]\n")] = '\0';
  if (iso_text_equals (name, "_text"))
    kallsyms->text_start = address;
  if (iso_text_equals (name, "_stext"))
    kallsyms->stext_start = address;
  if ((type != 't' && type != 'T' && type != 'w' && type != 'W') || start[0] == '$')
    return;

  IsoSymbolTable *table = module != NULL ? get_table (kallsyms, module + 1) : &kallsyms->own;

  /* What lies past the end of the text belongs to no function. */
  bool ends_text = iso_text_equals (name, "_etext") || iso_text_equals (name, "_einittext");

  iso_vector_push (&table->symbols,
                   (IsoSymbol){ address, address + (ends_text ? 0 : MAX_FUNCTION_BYTES), start,
                                type == 'T' ? 2 : type == 't' });
}

IsoKallsyms *
iso_kallsyms_read (const char *path, GError **error)
{
  GBytes *text = read_text (path, error);

  if (text == NULL)
    return NULL;

  IsoKallsyms *kallsyms = g_new0 (IsoKallsyms, 1);
  gsize length;
  const char *start = g_bytes_get_data (text, &length), *end = start + length;
  GHashTableIter tables;
  gpointer table;

  kallsyms->text = text;
  kallsyms->tables = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_table);
  while (start < end) {
    const char *newline = memchr (start, '\n', end - start);
    IsoText line = { start, newline != NULL ? newline : end };

    read_line (kallsyms, line);
    start = line.end + 1;
  }
  iso_symbol_table_finish (&kallsyms->own);
  g_hash_table_iter_init (&tables, kallsyms->tables);
  while (g_hash_table_iter_next (&tables, NULL, &table))
    iso_symbol_table_finish (table);
  return kallsyms;
}

void
iso_kallsyms_free (IsoKallsyms *kallsyms)
{
  iso_symbol_table_clear (&kallsyms->own);
  g_hash_table_unref (kallsyms->tables);
  g_bytes_unref (kallsyms->text);
  g_free (kallsyms);
}

const IsoSymbolTable *
iso_kallsyms_table (const IsoKallsyms *kallsyms, const char *module)
{
  if (module[0] == '\0')
    return kallsyms->own.symbols.len > 0 ? &kallsyms->own : NULL;
  return g_hash_table_lookup (kallsyms->tables, module);
}

guint64
iso_kallsyms_landmark (const IsoKallsyms *kallsyms, const char *name)
{
  if (g_str_equal (name, "_text"))
    return kallsyms->text_start;
  return g_str_equal (name, "_stext") ? kallsyms->stext_start : 0;
}

char *
iso_running_kernel_build_id (void)
{
  g_autofree char *contents = NULL;
  gsize length = 0;

  g_file_get_contents ("/sys/kernel/notes", &contents, &length, NULL);
  for (IsoBytes notes = iso_bytes (contents, length, false); iso_bytes_left (&notes) > 0;) {
    guint64 owner_size = iso_bytes_u32 (&notes), size = iso_bytes_u32 (&notes);
    guint32 type = iso_bytes_u32 (&notes);
    IsoBytes owner = iso_bytes_take (&notes, (owner_size + 3) / 4, 4);
    IsoBytes value = iso_bytes_take (&notes, (size + 3) / 4, 4);

    if (!notes.overrun && type == NT_GNU_BUILD_ID &&
        iso_text_equals (iso_bytes_text (&owner), "GNU"))
      return iso_build_id_to_hex (value.at, size);
  }
  return g_strdup ("");
}
