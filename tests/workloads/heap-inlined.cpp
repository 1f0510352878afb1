// heaptrack doesn't find the library code that is inlined into `pad`.

#include <string>

namespace
{

__attribute__ ((noinline)) std::string
pad (unsigned long size)
{
  if (size < 2)
    return "none";

  std::string text (size, ' ');

  text.append ("x", size % 2);
  text.resize (size - 1);
  return text;
}

} // namespace

int
main (int argc, char **)
{
  unsigned long sum = 0;

  for (int i = 0; i < 300; i++)
    sum += pad (100 + i * argc).size ();
  return sum == 0;
}
