/**
 * For each language a library, whose bodies say `hidden`, and a user of it with the cursor in an empty block.
 * `outline` lists the library's definitions, `signature` must reach the prompt, and `header` is the block's line.
 */
export const FIXTURES = {
  typescript: {
    library: [
      "lib/cart.ts",
      "export class Cart {\n  size = 0;\n  add(item: string): void {\n    hidden();\n  }\n}\nexport enum Tax {\n  Low,\n}\nexport const sum = (a: number) => a;\ninterface Line {\n  cost: number;\n}\n",
    ],
    user: ["main.ts", 'import { Cart } from "./lib/cart.js";\nfunction run(\n  cart: Cart,\n): void {\n  ‸\n}\n'],
    outline: "type Cart, value size, function add, enum Tax, value Low, function sum, type Line, value cost",
    signature: "add(item: string): void",
    header: 1,
  },
  tsx: {
    library: ["lib/badge.tsx", "export function Badge(props: { label: string }) {\n  return <b>hidden</b>;\n}\n"],
    user: [
      "main.tsx",
      'import { Badge } from "./lib/badge";\nconst view = <Badge label="a" />;\nconst App = () => {\n  ‸\n};\n',
    ],
    outline: "function Badge",
    signature: "Badge(props: { label: string })",
    header: 2,
  },
  javascript: {
    library: [
      "lib/index.js",
      "class Cart {\n  size = 0;\n  add(item) {\n    hidden();\n  }\n}\nexports.sum = function (a) {};\n",
    ],
    user: ["main.js", 'const { Cart } = require("./lib");\nif (new Cart()) {\n  ‸\n}\n'],
    outline: "type Cart, value size, function add, function sum",
    signature: "add(item)",
    header: 1,
  },
  python: {
    library: [
      "lib/cart.py",
      "RATE = 2\nclass Cart:\n    size = 0\n    @cached\n    def add(\n        self, item\n    ):\n        hidden = 1\n",
    ],
    user: ["main.py", "from lib.cart import Cart\ndef run(cart: Cart):  # soon\n    ‸\n\ndef later():\n    pass\n"],
    outline: "value RATE, type Cart, value size, function add",
    signature: "    def add(\n        self, item\n    ):\n",
    header: 1,
  },
  go: {
    library: [
      "cart/cart.go",
      "package cart\nconst Rate = 2\ntype Cart struct {\n\tSize int\n}\nfunc (c *Cart) Add(item string) {\n\thidden()\n}\n",
    ],
    user: ["main.go", 'package main\nimport "shop/cart"\nfunc run(c *cart.Cart) {\n\t‸\n}\n'],
    outline: "value Rate, type Cart, value Size, function Add",
    signature: "Add(item string)",
    header: 2,
  },
  rust: {
    library: [
      "src/cart.rs",
      "pub struct Cart {\n    size: u8,\n}\nimpl Cart {\n    pub fn add(&mut self, item: &str) {\n        hidden();\n    }\n}\nenum Tax {\n    Low,\n}\n",
    ],
    user: ["src/main.rs", "use crate::cart::{Cart};\nfn run(cart: Cart) {\n    ‸\n}\n"],
    outline: "type Cart, value size, type Cart, function add, enum Tax, value Low",
    signature: "add(&mut self, item: &str)",
    header: 1,
  },
  java: {
    library: [
      "shop/Cart.java",
      "package shop;\npublic class Cart {\n  int size;\n  @Override\n  public void add(String item) {\n    hidden();\n  }\n}\n",
    ],
    user: ["Main.java", "import shop.Cart;\nclass Main {\n  void run(Cart cart) {\n    ‸\n  }\n}\n"],
    outline: "type Cart, value size, function add",
    signature: "add(String item)",
    header: 2,
  },
  kotlin: {
    library: [
      "shop/Cart.kt",
      "package shop\nclass Cart {\n  val size = 0\n  fun add(item: String) {\n    hidden()\n  }\n}\n",
    ],
    user: ["Main.kt", "import shop.Cart\nfun run(cart: Cart) {\n  ‸\n}\n"],
    outline: "type Cart, value size, function add",
    signature: "add(item: String)",
    header: 1,
  },
  scala: {
    library: [
      "shop/Cart.scala",
      "package shop\nclass Cart {\n  val size = 0\n  def add(item: String): Unit = {\n    hidden()\n  }\n}\n",
    ],
    user: ["Main.scala", "import shop.Cart\nobject Main {\n  def run(cart: Cart): Unit = {\n    ‸\n  }\n}\n"],
    outline: "type Cart, value size, function add",
    signature: "add(item: String)",
    header: 2,
  },
  c: {
    library: [
      "cart.c",
      "#define RATE 2\ntypedef struct {\n  int size;\n} cart;\nconst char *\ncart_add(cart *c)\n{\n  hidden();\n}\n",
    ],
    user: ["main.c", '#include "cart.c"\nvoid run(cart *c) {\n  while (cart_add(c)) {\n    ‸\n  }\n}\n'],
    outline: "value RATE, type cart, value size, function cart_add",
    signature: "const char *\ncart_add(cart *c)\n",
    header: 2,
  },
  cpp: {
    library: [
      "include/cart.hpp",
      "namespace shop {\nclass Cart {\n  int size;\n  Cart &add(int item);\n};\nvoid Cart::clear() {\n  hidden();\n}\n}\n",
    ],
    user: ["main.cpp", "#include <cart.hpp>\nvoid run(shop::Cart &cart) {\n  ‸\n}\n"],
    outline: "type Cart, value size, function add, function clear",
    signature: "add(int item)",
    header: 1,
  },
  "c-sharp": {
    library: [
      "Shop/Cart.cs",
      "namespace Shop;\nclass Cart\n{\n    int Size { get; }\n    public void Add(string item)\n    {\n        hidden();\n    }\n}\n",
    ],
    user: ["Main.cs", "using Shop.Cart;\nclass Main\n{\n    void Run(Cart cart)\n    {\n        ‸\n    }\n}\n"],
    outline: "type Cart, value Size, function Add",
    signature: "Add(string item)",
    header: 3,
  },
  ruby: {
    library: ["lib/cart.rb", "class Cart\n  attr_reader :size\n  def add(item)\n    hidden\n  end\nend\n"],
    user: ["main.rb", 'require_relative "lib/cart"\nCart.new.each do |item|\n  ‸\nend\n'],
    outline: "type Cart, value :size, function add",
    signature: "def add(item)",
    header: 1,
  },
  php: {
    library: [
      "src/Cart.php",
      "<?php\nnamespace Shop;\nclass Cart\n{\n    public $size;\n    public function add(string $item)\n    {\n        hidden();\n    }\n}\n",
    ],
    user: ["main.php", "<?php\nuse Shop\\Cart;\nfunction run(Cart $cart)\n{\n    ‸\n}\n"],
    outline: "type Cart, value size, function add",
    signature: "add(string $item)",
    header: 2,
  },
  swift: {
    library: [
      "Shop/Cart.swift",
      "struct Cart {\n  var size = 0\n  init() {}\n  func add(item: String) {\n    hidden()\n  }\n}\n",
    ],
    user: ["main.swift", "import Shop\nfunc run(cart: Cart) {\n  ‸\n}\n"],
    outline: "type Cart, value size, function init, function add",
    signature: "add(item: String)",
    header: 1,
  },
  lua: {
    library: [
      "shop/cart.lua",
      'local M = {}\nfunction M.add(item)\n  hidden("a")\nend\nM.clear = function() end\nreturn M\n',
    ],
    user: ["main.lua", 'local cart = require("shop.cart")\nif cart.add(1) then\n  ‸\nend\n'],
    outline: "type M, function add, function clear",
    signature: "function M.add(item)",
    header: 1,
  },
  bash: {
    library: ["lib/cart.sh", "RATE=2\ncart_add() {\n  hidden\n}\n"],
    user: ["main.sh", 'source "$HERE/lib/cart.sh"\nif cart_add a; then\n  ‸\nfi\n'],
    outline: "value RATE, function cart_add",
    signature: "cart_add() {",
    header: 1,
  },
};
