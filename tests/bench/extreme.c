/* Writes a made-up profile that has, all at once, the sizes at which the window must stay fluid. */

#include "export/saved.h"
#include "import/events.h"

#include <math.h>

#define N_SAMPLES 1500000
#define N_SPANS 1000000
#define N_FUNCTIONS 100000
#define N_THREADS 500
#define N_MODULES 40
#define DEEPEST 10000
#define USUAL_DEPTH 30
#define SAMPLE_INTERVAL 1000000

typedef struct {
  IsoBuilder *builder;
  GRand *random;
} Maker;

/* Function n has frame n. */
static void
add_functions (IsoBuilder *builder)
{
  for (guint i = 0; i < N_FUNCTIONS; i++) {
    g_autofree char *name =
        g_strdup_printf ("void part%u::Class%u<std::vector<int> >::method%u(int, char const*)",
                         i % N_MODULES, i / 20, i);
    g_autofree char *module =
        g_strdup_printf ("%s/libpart%u.so", i % 2 ? "/usr/lib" : "/build", i % N_MODULES);
    g_autofree char *path = g_strdup_printf ("/source/class%u.cpp", i / 20);
    IsoFileId file = iso_builder_file (builder, iso_builder_string (builder, path));
    IsoFunctionId function = iso_builder_function (
        builder, iso_builder_string (builder, name),
        iso_builder_module (builder, iso_builder_string (builder, module), 0, ISO_MODULE_PLAIN),
        file);

    iso_builder_frame (builder, (IsoFrame){ .function = function,
                                            .file = file,
                                            .line = 1 + i % 20 * 10,
                                            .inlined = i % 5 == 4 });
  }
}

/* Each function has a few callees, and calls the first of them most, as in real programs. */
static IsoStackId
call (const Maker *maker, IsoStackId stack)
{
  IsoFrameId caller = maker->builder->profile->stacks.frame.data[stack];
  guint32 choice = (guint32) (-log (1 - g_rand_double (maker->random)) / 2.9);

  return iso_builder_stack (maker->builder, stack,
                            1 + iso_hash_mix (iso_pair (caller, choice)) % N_FUNCTIONS);
}

static void
add_samples (const Maker *maker, IsoTrack *track)
{
  for (IsoTime i = 0; i < N_SAMPLES / N_THREADS; i++) {
    int depth = g_rand_int_range (maker->random, 3, 2 * USUAL_DEPTH);
    IsoStackId stack = 0;

    for (int j = 0; j < depth; j++)
      stack = call (maker, stack);
    if (track->thread == 0) {
      stack = 0;
      for (int j = g_rand_int_range (maker->random, DEEPEST / 2, DEEPEST); j >= 0; j--)
        stack = iso_builder_stack (maker->builder, stack,
                                   1 + maker->builder->profile->stacks.frame.data[stack] % 3);
    }
    iso_track_add_timed (track, i * SAMPLE_INTERVAL, stack, SAMPLE_INTERVAL);
  }
}

/* Groups of four spans, each within the one before. */
static void
add_spans (const Maker *maker, IsoLane *lane)
{
  IsoTime n_groups = N_SPANS / N_THREADS / 4;
  IsoTime period = (IsoTime) N_SAMPLES / N_THREADS * SAMPLE_INTERVAL / n_groups;

  for (IsoTime i = 0; i < n_groups; i++) {
    IsoTime length = period;
    IsoStackId stack = 0;

    for (guint32 depth = 0; depth < 4; depth++) {
      length = (IsoTime) ((double) length * g_rand_double_range (maker->random, 0.4, 1));
      stack = call (maker, stack);
      iso_lane_add (lane, depth, i * period, i * period + length, stack, 0);
    }
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GError) error = NULL;
  IsoMetricId samples = iso_builder_metric (builder, iso_builder_string (builder, "cpu-clock"),
                                            ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SAMPLES);
  IsoMetricId spans = iso_builder_metric (builder, iso_builder_string (builder, "regions"),
                                          ISO_UNIT_NANOSECONDS, ISO_EVIDENCE_SPANS);
  Maker maker = { builder, random };

  g_return_val_if_fail (argc == 2, 2);
  iso_events_describe (builder);
  add_functions (builder);
  for (int i = 0; i < N_THREADS; i++) {
    IsoThreadId thread = iso_builder_thread (
        builder, (IsoThread){ 100, 100 + i, .name = iso_builder_string (builder, "worker") });

    add_samples (&maker, iso_builder_track (builder, thread, samples));
    add_spans (&maker, iso_builder_add_lane (builder, thread, spans, 0));
  }

  g_autoptr (IsoProfile) profile = iso_builder_finish (builder, &error);

  if (profile == NULL || !iso_save_profile (profile, NULL, argv[1], &error))
    g_error ("%s", error->message);
  return 0;
}
