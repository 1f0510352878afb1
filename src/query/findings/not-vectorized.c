#include "query/findings/hot-loops.h"

static void
report_short_loop (IsoInquiry *inquiry, const IsoHotLoop *loop)
{
  g_autofree char *advice =
      g_strdup_printf (_ ("Put “#pragma GCC unroll %u” before the loop, or compile with -O3."),
                       loop->shape.few_rounds);
  IsoFinding *finding =
      iso_report_cost (inquiry, ISO_FINDING_NOT_VECTORIZED, loop->share, loop->place,
                       _ ("%s is in a very short loop that isn’t unrolled."), advice);

  iso_finding_say (finding, _ ("With %u rounds at most, it gains little from vector instructions."),
                   loop->shape.few_rounds);
  finding->seen_in = ISO_SEEN_IN_ASSEMBLY;
}

void
iso_find_not_vectorized (IsoInquiry *inquiry)
{
  IsoHotLoop loop = iso_hottest_loop (inquiry, ISO_LOOP_ELEMENTWISE);

  if (iso_value_is_nothing (loop.share))
    return;
  if (loop.shape.few_rounds > 0) {
    report_short_loop (inquiry, &loop);
    return;
  }

  IsoFinding *finding = iso_report_cost (
      inquiry, ISO_FINDING_NOT_VECTORIZED, loop.share, loop.place,
      _ ("%s is in a loop that uses no vector instructions."),
      loop.shape.sums_reals
          ? _ ("Compilers keep the order of a floating-point sum unless told otherwise. Put "
               "“#pragma omp simd reduction(+:sum)” before the loop and compile with "
               "-fopenmp-simd, "
               "or try -O3 -ffast-math; the result’s last digits may change.")
          : _ ("Compile with -O3, and perhaps -march=native. If the arrays never overlap, declare "
               "their pointers restrict."));

  iso_finding_say (finding, "%s",
                   _ ("It goes through arrays in order, and works on one element at a time."));
  finding->seen_in = ISO_SEEN_IN_ASSEMBLY;
}
