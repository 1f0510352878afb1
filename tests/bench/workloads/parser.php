<?php
// Parses and evaluates ROUNDS made-up expressions, with a call for every small step.

function generate($depth) {
    if ($depth == 0) return strval(mt_rand(1, 99));
    return sprintf('( %s %s %s )', generate($depth - 1), mt_rand(0, 1) ? '+' : '*', generate(mt_rand(0, $depth - 1)));
}

class Parser {
    function __construct(private array $tokens) {}
    function take() { return array_shift($this->tokens); }
    function apply($operator, $a, $b) { return fmod($operator == '+' ? $a + $b : $a * $b, 9973); }
    function expression() {
        $token = $this->take();
        if (is_numeric($token)) return floatval($token);
        [$a, $operator, $b] = [$this->expression(), $this->take(), $this->expression(), $this->take()];
        return $this->apply($operator, $a, $b);
    }
}

mt_srand(1);
for ($i = 0; $i < $argv[1]; $i++) (new Parser(explode(' ', generate(7))))->expression();
