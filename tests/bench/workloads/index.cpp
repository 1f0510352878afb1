// A threaded, template-heavy program: it indexes and searches made-up text for SECONDS of CPU time.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <unordered_map>
#include <variant>

using Token = std::variant<long, double, std::string>;

static std::string
make_text (std::mt19937 &random)
{
  std::geometric_distribution<int> word (0.01);
  std::ostringstream text;

  for (int i = 0; i < 1500; i++)
    text << (i % 7 == 0 ? "" : "term") << word (random) << (i % 21 == 0 ? ".5 " : " ");
  return text.str ();
}

static std::deque<Token>
tokenise (const std::string &text)
{
  static const std::regex token ("([a-z]\\w*)|(\\d+\\.\\d+)|(\\d+)");
  std::deque<Token> tokens;

  for (std::sregex_iterator at (text.begin (), text.end (), token), end; at != end; ++at)
    tokens.push_back ((*at)[1].matched   ? Token (at->str ())
                      : (*at)[2].matched ? Token (std::stod (at->str ()))
                                         : Token (std::stol (at->str ())));
  return tokens;
}

template <typename Index>
static size_t
search (const std::deque<Token> &tokens)
{
  std::vector<std::pair<size_t, Token>> ranked;
  Index index;

  for (size_t i = 0; i < tokens.size (); i++)
    index[tokens[i]].insert (i);
  for (const auto &[token, places] : index)
    ranked.emplace_back (std::accumulate (places.begin (), places.end (), size_t{}) % 97, token);
  std::stable_sort (ranked.begin (), ranked.end (), std::greater<> ());
  return ranked.front ().first;
}

int
main (int, char **argv)
{
  std::vector<std::future<size_t>> workers;
  size_t sum = 0;

  for (unsigned seed = 0; seed < 4; seed++) {
    workers.push_back (std::async (std::launch::async, [=] {
      std::mt19937 random (seed);
      size_t found = 0;

      while (std::clock () < std::atof (argv[1]) * CLOCKS_PER_SEC) {
        auto tokens = tokenise (make_text (random));

        found += search<std::map<Token, std::set<size_t>>> (tokens) +
                 search<std::unordered_map<Token, std::multiset<size_t>>> (tokens);
      }
      return found;
    }));
  }
  for (auto &worker : workers)
    sum += worker.get ();
  return sum == 0;
}
