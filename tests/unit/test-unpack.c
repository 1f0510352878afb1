/* Files as people save and send them, and files that are no profile. */

#include "base/error.h"
#include "import/load.h"
#include "support/inputs.h"
#include "support/profiles.h"
#include "support/programs.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#define STACKS "main;a 3\nmain;é 4\n"
#define VTUNE "Index  % CPU Time:Total  CPU Time:Self  CPU Time:Children  Name  Index\n"
#define OPENCV "#description: OpenCV trace file\n"

/* In each, the function é costs 4. */
static const char *const samples[] = {
  STACKS,
  "events: Ir\nfl=a.c\nfn=é\n1 4\n",
  "a 7 1.5: 4 cycles:\n\t            11a9 é (/bin/a)\n",
  OPENCV "l,1,\"a.c\",1,\"é\",0x3\nb,0,1,1,1\ne,0,5,1,1,4\n",
  "  %   cumulative   self\n100.00  0.000000004  0.000000004  é\n",
  VTUNE "[1]  100.0  0.000000004  0.0  é  [1]\n",
};

static void
assert_reads_well (const void *bytes, gsize length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (IsoProfile) profile = try_profile_from_bytes (bytes, length, &error);

  g_assert_no_error (error);
  g_assert_cmpint (self_of (profile, "é"), ==, 4);
  g_assert_null (problem_with (profile, ""));
}

static void
assert_refused (const void *bytes, gsize length, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_profile_from_bytes (bytes, length, &error));
  assert_contains (error->message, "input");
  assert_contains (error->message, cause);
}

static void
test_the_way_of_saving_changes_nothing (void)
{
  static const struct {
    const char *before;
    const char *newline;
    const char *encoding;
  } ways[] = {
    { "", "\r\n", "UTF-8" },
    { "\xef\xbb\xbf", "\n", "UTF-8" },
    { "\xef\xbb\xbf", "\r\n", "UTF-16LE" },
    { "\xef\xbb\xbf", "\n", "UTF-16BE" },
    { "\n\n", "\n\n", "UTF-8" },
    { "Profiler 2.1 (c) Example\nWarning: no symbols; going on\n\n", "\n", "UTF-8" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++) {
    assert_reads_well (samples[i], strlen (samples[i]) - 1);
    for (gsize j = 0; j < G_N_ELEMENTS (ways); j++) {
      g_autoptr (GString) text = g_string_new (samples[i]);
      gsize length;

      g_string_prepend (text, ways[j].before);
      g_string_replace (text, "\n", ways[j].newline, 0);

      g_autofree char *saved =
          g_convert (text->str, -1, ways[j].encoding, "UTF-8", NULL, &length, NULL);

      assert_reads_well (saved, length);
    }
  }
}

static void
test_other_bytes_are_replaced (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("main;caf\xe9 2\n");

  g_assert_cmpint (self_of (profile, "caf\uFFFD"), ==, 2);
}

/* `members` holds names and texts in turn, and then NULL. */
static GBytes *
pack (int format, int filter, const char *const *members)
{
  gsize capacity = 1 << 20, size;
  char *buffer = g_malloc (capacity);
  struct archive *archive = archive_write_new ();

  g_assert_cmpint (archive_write_set_format (archive, format), ==, ARCHIVE_OK);
  g_assert_cmpint (archive_write_add_filter (archive, filter), ==, ARCHIVE_OK);
  archive_write_set_bytes_in_last_block (archive, 1);
  archive_write_open_memory (archive, buffer, capacity, &size);
  for (; *members != NULL; members += 2) {
    struct archive_entry *entry = archive_entry_new ();

    archive_entry_set_pathname (entry, members[0]);
    archive_entry_set_filetype (entry, AE_IFREG);
    archive_entry_set_size (entry, (la_int64_t) strlen (members[1]));
    archive_write_header (archive, entry);
    archive_write_data (archive, members[1], strlen (members[1]));
    archive_entry_free (entry);
  }
  g_assert_cmpint (archive_write_free (archive), ==, ARCHIVE_OK);
  return g_bytes_new_take (buffer, size);
}

#define MEMBERS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define ZIP(...) pack (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, MEMBERS (__VA_ARGS__))
#define CONTENTS(bytes) g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)

static void
test_compression (void)
{
  static const int filters[] = { ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_BZIP2,
                                 ARCHIVE_FILTER_ZSTD };

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++) {
    g_autoptr (GBytes) plain = pack (ARCHIVE_FORMAT_RAW, filters[i], MEMBERS ("a", STACKS));
    g_autoptr (GBytes) tar = pack (ARCHIVE_FORMAT_TAR_USTAR, filters[i], MEMBERS ("a", STACKS));

    assert_reads_well (CONTENTS (plain));
    assert_reads_well (CONTENTS (tar));
  }
}

static void
test_archives (void)
{
  g_autoptr (GBytes) one = ZIP ("README", "Hello.\n", "a.folded", STACKS);
  g_autoptr (GBytes) spread = ZIP ("d/T-000.txt", OPENCV "b,0,1,1,1\ne,0,5,1,1,4\n", "d/T.txt",
                                   OPENCV "l,1,\"a.c\",1,\"é\",0x3\n#thread file: T-000.txt\n");
  g_autoptr (GBytes) two = ZIP ("before", STACKS, "after", STACKS);
  g_autoptr (GBytes) none = ZIP ("README", "Hello.\n", "COPYING", "Free.\n");

  assert_reads_well (CONTENTS (one));
  assert_reads_well (CONTENTS (spread));
  assert_refused (CONTENTS (two), "input/before and input/after");
  assert_refused (CONTENTS (none), "holds no profile");
}

static void
test_a_cut_archive_gives_what_is_whole (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 50000; i++)
    g_string_append_printf (text, "main;f%d 1\n", i);

  g_autoptr (GBytes) packed =
      pack (ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, MEMBERS ("a", text->str));
  const void *bytes = g_bytes_get_data (packed, NULL);
  g_autoptr (IsoProfile) half = try_profile_from_bytes (bytes, g_bytes_get_size (packed) / 2, NULL);

  g_assert_cmpint (total_of (half, "main"), >, 10000);
  g_assert_nonnull (problem_with (half, "could be unpacked"));
  assert_refused (bytes, 40, "can’t be unpacked");
}

static GByteArray *
gzip (int format, const char *text)
{
  return g_bytes_unref_to_array (pack (format, ARCHIVE_FILTER_GZIP, MEMBERS ("a", text)));
}

static void
test_a_wrong_checksum_is_noticed (void)
{
  g_autofree char *padding = g_strnfill (300000, '\n');
  g_autofree char *text = g_strconcat (STACKS, padding, NULL);
  g_autoptr (GByteArray) small = gzip (ARCHIVE_FORMAT_RAW, STACKS);
  g_autoptr (GByteArray) large = gzip (ARCHIVE_FORMAT_TAR_USTAR, text);

  small->data[small->len - 8] ^= 1;
  large->data[large->len - 8] ^= 1;
  assert_refused (small->data, small->len, "can’t be unpacked");

  g_autoptr (IsoProfile) profile = try_profile_from_bytes (large->data, large->len, NULL);

  g_assert_nonnull (problem_with (profile, "cut off or damaged"));
}

static void
test_joined_files_are_one (void)
{
  g_autoptr (GByteArray) first = gzip (ARCHIVE_FORMAT_RAW, "main;é 1\n");
  g_autoptr (GByteArray) second = gzip (ARCHIVE_FORMAT_RAW, "main;é 3\n");

  g_byte_array_append (first, second->data, second->len);
  assert_reads_well (first->data, first->len);
}

static void
test_a_cut_neighbour_is_named (void)
{
  g_autoptr (GByteArray) thread = gzip (ARCHIVE_FORMAT_RAW, OPENCV "b,0,1,1,1\ne,0,5,1,1,4\n");

  write_file ("T.txt", OPENCV "l,1,\"a.c\",1,\"f\",0x3\n#thread file: T-000.txt\n");
  g_assert_true (
      g_file_set_contents ("T-000.txt.gz", (char *) thread->data, thread->len - 8, NULL));

  g_autoptr (IsoProfile) profile = profile_from_file ("T.txt");

  g_assert_nonnull (problem_with (profile, "T-000.txt is cut off"));
}

static void
test_layers_are_limited (void)
{
  g_autoptr (GBytes) packed = g_bytes_new_static (STACKS, strlen (STACKS));

  for (int n = 0; n <= 8; n++) {
    g_autoptr (GBytes) inner = packed;
    g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    char outer[1000];
    gsize n_read, n_written;

    assert_reads_well (CONTENTS (inner));
    g_converter_convert (G_CONVERTER (zlib), CONTENTS (inner), outer, sizeof outer,
                         G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
    packed = g_bytes_new (outer, n_written);
  }
  assert_refused (CONTENTS (packed), "limit of 8");
}

static void
test_a_stated_size_is_refused_at_once (void)
{
  must_run ("sh", "-c",
            "truncate -s 17G large && tar -cf - large | head -c 512 > start && rm large");

  g_autoptr (GBytes) header = read_bytes ("start");

  assert_refused (CONTENTS (header), "limit of 16 GiB");
}

static void
test_a_file_that_shrinks_is_refused (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++) {
    write_file ("shrinking", samples[i]);

    g_autoptr (IsoSource) source = iso_load_open ("shrinking", NULL, NULL);
    g_autoptr (GError) error = NULL;

    g_assert_no_errno (truncate ("shrinking", (off_t) strlen (samples[i]) - 9));
    g_assert_null (iso_load_source (source, NULL, NULL, &error));
    assert_contains (error->message, "got shorter");
  }
}

static void
test_a_pipe (void)
{
  g_autoptr (GBytes) packed = ZIP ("a", STACKS);
  int ends[2];

  g_assert_no_errno (pipe (ends));
  g_assert_cmpint (write (ends[1], CONTENTS (packed)), ==, g_bytes_get_size (packed));
  close (ends[1]);

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[0]);
  g_autoptr (IsoProfile) profile = profile_from_file (path);

  close (ends[0]);
  g_assert_cmpint (total_of (profile, "main"), ==, 7);
}

static void
test_what_is_no_profile (void)
{
  static const char *const texts[] = {
    "Chapter 1\nIt was a dark night.\n",
    "name,age\nAda,36\n",
    "1\n2\n3\n",
    "for (;;)\n  count++; // 3\nreturn 0;\n}\n",
    "Notes:\n  add a test\n  be quick\n",
  };
  static const char zeros[2048];
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_refused (texts[i], strlen (texts[i]), "not a profile");
  assert_refused (zeros, sizeof zeros, "not a profile");
  assert_refused ("a;b 1\ra;c 2\r", 12, "carriage return");
  assert_refused ("", 0, "empty");
  assert_refused ("", 0, "Callgrind");
  g_assert_null (iso_load (CLI, NULL, NULL, &error));
  g_assert_error (error, ISO_ERROR, ISO_ERROR_UNRECOGNISED);
  assert_contains (error->message, "ELF");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/unpack/the-way-of-saving-changes-nothing",
                   test_the_way_of_saving_changes_nothing);
  g_test_add_func ("/unpack/other-bytes-are-replaced", test_other_bytes_are_replaced);
  g_test_add_func ("/unpack/compression", test_compression);
  g_test_add_func ("/unpack/archives", test_archives);
  g_test_add_func ("/unpack/a-cut-archive-gives-what-is-whole",
                   test_a_cut_archive_gives_what_is_whole);
  g_test_add_func ("/unpack/a-pipe", test_a_pipe);
  g_test_add_func ("/unpack/what-is-no-profile", test_what_is_no_profile);
  g_test_add_func ("/unpack/a-wrong-checksum-is-noticed", test_a_wrong_checksum_is_noticed);
  g_test_add_func ("/unpack/joined-files-are-one", test_joined_files_are_one);
  g_test_add_func ("/unpack/a-cut-neighbour-is-named", test_a_cut_neighbour_is_named);
  g_test_add_func ("/unpack/layers-are-limited", test_layers_are_limited);
  g_test_add_func ("/unpack/a-stated-size-is-refused-at-once",
                   test_a_stated_size_is_refused_at_once);
  g_test_add_func ("/unpack/a-file-that-shrinks-is-refused", test_a_file_that_shrinks_is_refused);
  return g_test_run ();
}
