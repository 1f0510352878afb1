// Threads that spend their time in templates, lambdas and inlined code.

#include <algorithm>
#include <map>
#include <thread>
#include <vector>

namespace
{

volatile long sink;

inline __attribute__ ((always_inline)) long
scramble (long value)
{
  sink = value;
  return value * 6364136223846793005 + 1;
}

template <int Depth>
long
fold (const std::vector<int> &values, std::size_t step)
{
  std::map<int, long> counts;

  for (std::size_t i = 0; i < values.size (); i += step)
    counts[values[i] % 500] += scramble (values[i]) % 7;
  if constexpr (Depth > 0)
    return static_cast<long> (counts.size ()) + fold<Depth - 1> (values, step + 1);
  return 0;
}

} // namespace

long (*volatile scrambler) (long) = scramble;

int
main ()
{
  std::vector<std::thread> threads;

  for (int seed = 1; seed <= 3; seed++) {
    threads.emplace_back ([seed] {
      std::vector<int> values (200000);
      unsigned state = seed;

      std::generate (values.begin (), values.end (),
                     [&] { return (state = state * 69069 + 1) >> 8; });
      std::sort (values.begin (), values.end (), [] (int a, int b) { return a % 977 < b % 977; });
      sink = fold<3> (values, 1);
    });
  }
  for (auto &thread : threads)
    thread.join ();
}
