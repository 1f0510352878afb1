#include "native/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

/* The demanglers recurse, and keep their work on the stack in proportion to the symbol. */
#define MAX_SYMBOL_BYTES 8192

/* Back references let a short symbol stand for a name of any length. */
#define MAX_NAME_BYTES ((gsize) 256 * 1024)

typedef struct {
  GString *text;
  jmp_buf too_long;
} Name;

typedef int (*Demangler) (const char *, int, demangle_callbackref, void *);

static void
append (const char *piece, size_t length, void *data)
{
  Name *name = data;

  /* Leaving by a jump leaks nothing: the callback interfaces don't allocate. */
  if (name->text->len > MAX_NAME_BYTES)
    longjmp (name->too_long, 1);
  g_string_append_len (name->text, piece, (gssize) length);
}

static bool
run_demangler (Demangler demangler, const char *symbol, int options, Name *name)
{
  g_string_truncate (name->text, 0);
  if (setjmp (name->too_long) != 0)
    return false;
  return demangler (symbol, options, append, name) != 0;
}

char *
iso_demangle (const char *symbol)
{
  if (symbol[0] != '_' || strlen (symbol) > MAX_SYMBOL_BYTES)
    return NULL;
  if (symbol[1] == 'D')
    return dlang_demangle (symbol, DMGL_PARAMS);

  Name name = { g_string_new (NULL) };

  /* Rust's older symbols are valid C++ ones too, so Rust goes first. */
  bool demangled = run_demangler (rust_demangle_callback, symbol, 0, &name) ||
                   run_demangler (cplus_demangle_v3_callback, symbol,
                                  DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, &name);

  return g_string_free (name.text, !demangled);
}

/* Rust and Go have dots in their names too, as in "app..part..Part" and "main.part". */
static bool
starts_copy_suffix (const char *text)
{
  static const char *const numbered[] = { ".cold.",     ".constprop.", ".isra.",  ".part.",
                                          ".lto_priv.", ".llvm.",      ".__uniq." };

  for (gsize i = 0; i < G_N_ELEMENTS (numbered); i++) {
    if (g_str_has_prefix (text, numbered[i]) && g_ascii_isdigit (text[strlen (numbered[i])]))
      return true;
  }
  return g_str_equal (text, ".cold") || g_str_has_prefix (text, ".localalias");
}

char *
iso_symbol_function_name (const char *symbol)
{
  g_autofree char *bare = g_strndup (symbol, strcspn (symbol, "@"));

  for (char *dot = strchr (bare, '.'); dot != NULL; dot = strchr (dot + 1, '.')) {
    if (dot > bare && starts_copy_suffix (dot)) {
      *dot = '\0';
      break;
    }
  }

  g_autofree char *demangled = iso_demangle (bare);

  return g_strconcat (demangled != NULL ? demangled : bare,
                      g_str_has_suffix (symbol, "@plt") ? "@plt" : "", NULL);
}
