// Builds and evaluates random formulas for some seconds, on very many call paths.
let state = 1;
const pick = n => (state = (state * 48271) % 2147483647) % n;

const number = () => ({ value: pick(100) });
const sum = depth => ({ sign: "+", left: formula(depth), right: formula(depth) });
const product = depth => ({ sign: "*", left: formula(depth), right: formula(depth) });
const difference = depth => ({ sign: "-", left: formula(depth), right: formula(depth) });
const formula = depth => (depth === 0 ? number() : [sum, product, difference][pick(3)](depth - 1));

const add = node => evaluate(node.left) + evaluate(node.right);
const multiply = node => (evaluate(node.left) * evaluate(node.right)) % 1009;
const subtract = node => evaluate(node.left) - evaluate(node.right);
const operations = { "+": add, "*": multiply, "-": subtract };
const evaluate = node => (node.sign ? operations[node.sign](node) : node.value);

for (const end = Date.now() + 1000 * process.argv[2]; Date.now() < end; ) {
  const tree = formula(12);
  console.log(evaluate(tree));
}
