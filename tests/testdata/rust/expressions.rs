use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Clone, PartialEq)]
enum Expr {
    Number(i64),
    Negate(Box<Expr>),
    Binary(char, Box<Expr>, Box<Expr>),
}

fn parse(input: &mut Peekable<Chars>, levels: &[&str]) -> Option<Expr> {
    let (operators, tighter) = match levels.split_first() {
        Some(split) => split,
        None => return atom(input),
    };
    let mut left = parse(input, tighter)?;
    while let Some(op) = input.next_if(|&c| operators.contains(c)) {
        left = Expr::Binary(op, Box::new(left), Box::new(parse(input, tighter)?));
    }
    Some(left)
}

const LEVELS: [&str; 2] = ["+-", "*/"];

fn atom(input: &mut Peekable<Chars>) -> Option<Expr> {
    match input.next()? {
        '-' => Some(Expr::Negate(Box::new(atom(input)?))),
        '(' => parse(input, &LEVELS).filter(|_| input.next() == Some(')')),
        c => c.to_digit(10).map(|n| Expr::Number(n.into())),
    }
}

fn evaluate(e: &Expr) -> Option<i64> {
    match e {
        Expr::Number(n) => Some(*n),
        Expr::Negate(x) => evaluate(x)?.checked_neg(),
        Expr::Binary('+', x, y) => Some(evaluate(x)? + evaluate(y)?),
        Expr::Binary('-', x, y) => Some(evaluate(x)? - evaluate(y)?),
        Expr::Binary('*', x, y) => Some(evaluate(x)? * evaluate(y)?),
        Expr::Binary(_, x, y) => evaluate(x)?.checked_div(evaluate(y)?),
    }
}

fn main() {
    for text in ["1+2*3", "-(4-9)*7/2", "1/(2-2)", "(1"] {
        let tree = parse(&mut text.chars().peekable(), &LEVELS);
        println!("{:?} = {:?}, {}", tree, tree.as_ref().and_then(evaluate), tree.clone() == tree);
    }
}
