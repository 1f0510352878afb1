<?php
// words.xdebug is a recording of this, in /tmp/words:
//   php -d xdebug.mode=profile -d xdebug.use_compression=0 -d xdebug.output_dir=. \
//       -d xdebug.profiler_output_name=words.xdebug words.php
class Tally
{
    public $counts = [];

    function add($word)
    {
        $key = strtolower($word);
        $this->counts[$key] = ($this->counts[$key] ?? 0) + 1;
    }
}

$tally = new Tally();
foreach (explode(' ', 'One TWO one') as $word) {
    $tally->add($word);
}
