//! Parses the subset of ascent that rule files are written in.

use super::lexer::{Token, TokenKind, tokens, unquote};
use super::{Comparison, Fold, MAX_WRITTEN, RuleError, Span};

/// Alternatives multiply, so a rule may stand for only this many clauses.
const MAX_ALTERNATIVES: usize = 256;
const MAX_NESTING: usize = 16;
/// How many operators, calls and parentheses one argument may have.
const MAX_OPERATIONS: usize = 32;

#[derive(Clone, Debug)]
pub enum WrittenTerm<'a> {
    Variable(&'a str),
    Wildcard,
    Text(String),
    Number(u32),
    /// With its file, if that is written too.
    Place(Option<String>, u32, u32),
    /// A function or an operator, and what it is applied to.
    Call(Token<'a>, Vec<Argument<'a>>),
}

pub type Argument<'a> = (WrittenTerm<'a>, Span);

#[derive(Clone, Debug)]
pub struct WrittenAtom<'a> {
    pub name: Token<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum WrittenPremise<'a> {
    Holds(WrittenAtom<'a>),
    Absent(WrittenAtom<'a>),
    Compare(Argument<'a>, Comparison, Argument<'a>),
    /// `if f(..)`, or with `false`, `if !f(..)`.
    Test(bool, Token<'a>, Vec<Argument<'a>>),
    Let(Token<'a>, Argument<'a>),
    Aggregate(WrittenAggregate<'a>),
}

#[derive(Clone, Debug)]
pub struct WrittenAggregate<'a> {
    pub result: Token<'a>,
    pub fold: Fold,
    pub over: Option<Token<'a>>,
    /// For `join`.
    pub separator: Option<Argument<'a>>,
    pub atom: WrittenAtom<'a>,
}

/// Each place in an argument that names a variable.
pub fn variables_in<'a>((term, span): &Argument<'a>) -> Vec<(&'a str, Span)> {
    match term {
        WrittenTerm::Variable(name) => vec![(name, *span)],
        WrittenTerm::Call(_, arguments) => arguments.iter().flat_map(variables_in).collect(),
        _ => Vec::new(),
    }
}

pub type Body<'a> = Vec<(WrittenPremise<'a>, Span)>;

pub struct Clause<'a> {
    pub comments: Vec<Token<'a>>,
    pub heads: Vec<WrittenAtom<'a>>,
    /// One body for each way of choosing among the alternatives. A stated row has one empty body.
    pub bodies: Vec<Body<'a>>,
    pub span: Span,
}

pub struct Declaration<'a> {
    pub comments: Vec<Token<'a>>,
    /// The words in `#[..]`.
    pub marks: Vec<Token<'a>>,
    pub name: Token<'a>,
    pub types: Vec<Token<'a>>,
    pub span: Span,
    pub with_marks: Span,
}

pub enum Item<'a> {
    Relation(Declaration<'a>),
    Clause(Clause<'a>),
    /// `#![kinds(decl_kind("var", "let"), ..)]`
    Kinds(Vec<WrittenAtom<'a>>),
    /// `#![include("other.dl")]`
    Include {
        files: Vec<(String, Span)>,
        span: Span,
    },
    Without {
        rules: Vec<Span>,
        span: Span,
    },
}

type Parsed<T> = Result<T, RuleError>;

pub fn items(file: usize, source: &str) -> Parsed<Vec<Item<'_>>> {
    let mut parser = Parser { tokens: tokens(file, source)?, position: 0, operations: 0 };
    let mut items = Vec::new();
    loop {
        let comments = parser.comments();
        if parser.peek().kind == TokenKind::End {
            return Ok(items);
        }
        items.push(parser.item(comments)?);
    }
}

/// Parses a query: a rule's body alone.
pub fn query(file: usize, source: &str) -> Parsed<Vec<Body<'_>>> {
    let mut parser = Parser { tokens: tokens(file, source)?, position: 0, operations: 0 };
    let bodies = parser.conjunction(0)?;
    parser.eat(";");
    parser.kind(TokenKind::End, "`,` or the end of the query")?;
    Ok(bodies)
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    /// How many the argument being read has so far.
    operations: usize,
}

impl<'a> Parser<'a> {
    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position - 1].span)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    fn unexpected(&self, expected: &str) -> RuleError {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::End => "the end of the text".to_string(),
            TokenKind::Comment => "a `///` comment".to_string(),
            _ => format!("`{}`", token.text),
        };
        let error =
            RuleError::new(format!("expected {expected}, found {found}"), token.span, format!("expected {expected}"));
        match token.text {
            ":-" => error.help("a rule is written `head(x) <-- body(x);`"),
            "." => error.help("a rule ends with `;`"),
            _ => error,
        }
    }

    fn expect(&mut self, text: &str, expected: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn kind(&mut self, kind: TokenKind, expected: &str) -> Parsed<Token<'a>> {
        let token = self.peek();
        if token.kind != kind {
            return Err(self.unexpected(expected));
        }
        self.position += 1;
        Ok(token)
    }

    fn comments(&mut self) -> Vec<Token<'a>> {
        let rest = &self.tokens[self.position..];
        let count = rest.iter().take_while(|token| token.kind == TokenKind::Comment).count();
        self.position += count;
        rest[..count].to_vec()
    }

    fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(", "`(`")?;
        let mut elements = Vec::new();
        while !self.eat(")") {
            elements.push(element(self)?);
            if self.peek().text != ")" {
                self.expect(",", "`,` or `)`")?;
            }
        }
        Ok(elements)
    }

    fn item(&mut self, comments: Vec<Token<'a>>) -> Parsed<Item<'a>> {
        let start = self.peek().span;
        if self.eat("#![") {
            if self.eat("kinds") {
                let lists = self.list(|parser| parser.atom("a relation's name"))?;
                self.expect("]", "`]`")?;
                return Ok(Item::Kinds(lists));
            }
            if self.eat("include") {
                let names = self.list(|parser| parser.kind(TokenKind::Text, "a file's name, in quotes"))?;
                self.expect("]", "`]`")?;
                let files = names.iter().map(|name| (unquote(name.text), name.span)).collect();
                return Ok(Item::Include { files, span: self.since(start) });
            }
            self.expect("without", "`include`, `kinds` or `without`")?;
            let rules = self.list(Self::rule_name)?;
            self.expect("]", "`]`")?;
            return Ok(Item::Without { rules, span: self.since(start) });
        }
        let marks = self.marks()?;
        let keyword = self.peek().span;
        if self.ahead(1).text != "(" && self.eat("relation") {
            let name = self.kind(TokenKind::Word, "the relation's name")?;
            let types = self.list(|parser| parser.kind(TokenKind::Word, "a column type"))?;
            self.expect(";", "`;`")?;
            let (span, with_marks) = (self.since(keyword), self.since(start));
            return Ok(Item::Relation(Declaration { comments, marks, name, types, span, with_marks }));
        }
        if !marks.is_empty() {
            return Err(self.unexpected("`relation`"));
        }
        let mut heads = vec![self.atom("a rule or a relation")?];
        while self.eat(",") {
            heads.push(self.atom("a relation's name")?);
        }
        let has_body = self.eat("<--");
        let bodies = if has_body { self.conjunction(0)? } else { vec![Vec::new()] };
        self.expect(";", if has_body { "`,` or `;`" } else { "`<--` or `;`" })?;
        Ok(Item::Clause(Clause { comments, heads, bodies, span: self.since(start) }))
    }

    fn marks(&mut self) -> Parsed<Vec<Token<'a>>> {
        let mut marks = Vec::new();
        while self.eat("#[") {
            marks.push(self.kind(TokenKind::Word, "a mark, such as `inherited`")?);
            while self.eat(",") {
                marks.push(self.kind(TokenKind::Word, "a mark")?);
            }
            self.expect("]", "`]`")?;
        }
        Ok(marks)
    }

    fn rule_name(&mut self) -> Parsed<Span> {
        let start = self.kind(TokenKind::Word, "a rule's name")?.span;
        while matches!(self.peek().kind, TokenKind::Word | TokenKind::Number) || self.peek().text == "-" {
            self.position += 1;
        }
        Ok(self.since(start))
    }

    fn conjunction(&mut self, nesting: usize) -> Parsed<Vec<Body<'a>>> {
        let start = self.peek().span;
        let mut bodies = vec![Vec::new()];
        loop {
            let choices = self.premise(nesting)?;
            let longest = |bodies: &[Body]| bodies.iter().map(Vec::len).max().unwrap_or(0);
            if bodies.len() * choices.len() > MAX_ALTERNATIVES || longest(&bodies) + longest(&choices) > MAX_WRITTEN {
                let limits = format!("a rule may have {MAX_WRITTEN} premises and {MAX_ALTERNATIVES} alternatives");
                return Err(RuleError::new("this rule is too large", self.since(start), limits));
            }
            if let ([body], [choice]) = (&mut bodies[..], &choices[..]) {
                body.extend_from_slice(choice);
            } else {
                let extend =
                    |body: &Body<'a>| choices.iter().map(|choice| [&body[..], choice].concat()).collect::<Vec<_>>();
                bodies = bodies.iter().flat_map(extend).collect();
            }
            if nesting == 0 && ["|", "||"].contains(&self.peek().text) {
                let error = self.unexpected("`,` or `;`");
                return Err(error.help("alternatives go in parentheses, as in `(if a < b | if a > c)`"));
            }
            // Ascent lets a condition follow an atom with no comma between them.
            if !self.eat(",") && !self.eat("&&") && self.peek().text != "if" {
                return Ok(bodies);
            }
        }
    }

    fn premise(&mut self, nesting: usize) -> Parsed<Vec<Body<'a>>> {
        let start = self.peek().span;
        if nesting < MAX_NESTING && self.eat("(") {
            let mut choices = self.conjunction(nesting + 1)?;
            while self.eat("|") || self.eat("||") {
                choices.extend(self.conjunction(nesting + 1)?);
            }
            self.expect(")", "`|` or `)`")?;
            return Ok(choices);
        }
        let premise = if self.eat("!") {
            WrittenPremise::Absent(self.atom("a relation's name")?)
        } else if self.eat("agg") {
            self.aggregate()?
        } else if self.ahead(1).text != "(" && self.eat("let") {
            let result = self.kind(TokenKind::Word, "a variable")?;
            self.expect("=", "`=`")?;
            WrittenPremise::Let(result, self.argument()?)
        } else if self.eat("if")
            || Comparison::ALL.iter().any(|(symbol, _)| self.ahead(1).text == *symbol)
            || self.peek().text == "*"
        {
            self.condition()?
        } else {
            WrittenPremise::Holds(self.atom("a premise")?)
        };
        Ok(vec![vec![(premise, self.since(start))]])
    }

    fn condition(&mut self) -> Parsed<WrittenPremise<'a>> {
        if self.eat("!") {
            let test = self.atom("a test, such as `starts_with`")?;
            return Ok(WrittenPremise::Test(false, test.name, test.arguments));
        }
        let left = self.argument()?;
        if let Some(&(_, comparison)) = Comparison::ALL.iter().find(|(symbol, _)| self.eat(symbol)) {
            return Ok(WrittenPremise::Compare(left, comparison, self.argument()?));
        }
        match left.0 {
            WrittenTerm::Call(name, arguments) if name.kind == TokenKind::Word => {
                Ok(WrittenPremise::Test(true, name, arguments))
            }
            _ => Err(self.unexpected("a comparison")),
        }
    }

    fn aggregate(&mut self) -> Parsed<WrittenPremise<'a>> {
        let result = self.kind(TokenKind::Word, "a variable")?;
        self.expect("=", "`=`")?;
        let Some(&(_, fold)) = Fold::ALL.iter().find(|(name, _)| self.eat(name)) else {
            return Err(self.unexpected("`count`, `sum`, `min`, `max`, `rank` or `join`"));
        };
        self.expect("(", "`(`")?;
        let over = if fold == Fold::Count { None } else { Some(self.kind(TokenKind::Word, "a variable")?) };
        let mut separator = None;
        if fold == Fold::Join {
            self.expect(",", "`,` and the text to put between")?;
            separator = Some(self.argument()?);
        }
        self.expect(")", "`)`")?;
        self.expect("in", "`in`")?;
        let atom = self.atom("a relation's name")?;
        Ok(WrittenPremise::Aggregate(WrittenAggregate { result, fold, over, separator, atom }))
    }

    fn atom(&mut self, expected: &str) -> Parsed<WrittenAtom<'a>> {
        let name = self.kind(TokenKind::Word, expected)?;
        let arguments = self.list(Self::argument)?;
        Ok(WrittenAtom { name, arguments, span: self.since(name.span) })
    }

    fn argument(&mut self) -> Parsed<Argument<'a>> {
        self.operations = 0;
        self.operation(0)
    }

    /// Operands with the operators of one `level` of precedence between them.
    fn operation(&mut self, level: usize) -> Parsed<Argument<'a>> {
        const LEVELS: [&[&str]; 2] = [&["+", "-"], &["*", "/", "%"]];
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.operation(level + 1)?;
        while operators.contains(&self.peek().text) {
            self.count_operation()?;
            let (operator, start) = (self.kind(TokenKind::Symbol, "an operator")?, left.1);
            left = (WrittenTerm::Call(operator, vec![left, self.operation(level + 1)?]), self.since(start));
        }
        Ok(left)
    }

    fn count_operation(&mut self) -> Parsed<()> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            let limit = format!("an expression may have {MAX_OPERATIONS} operations");
            return Err(RuleError::new("this expression is too large", self.peek().span, limit));
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed<Argument<'a>> {
        // Ascent wants a dereference here and there; it means nothing to the rules.
        self.eat("*");
        let token = self.peek();
        let term = match token.kind {
            TokenKind::Number => {
                let number = self.number()?;
                if self.eat(":") {
                    WrittenTerm::Place(None, number, self.number()?)
                } else {
                    WrittenTerm::Number(number)
                }
            }
            TokenKind::Text => {
                let text = unquote(self.kind(TokenKind::Text, "a string")?.text);
                if self.eat(":") {
                    let line = self.number()?;
                    self.expect(":", "`:` and a column")?;
                    WrittenTerm::Place(Some(text), line, self.number()?)
                } else {
                    WrittenTerm::Text(text)
                }
            }
            TokenKind::Symbol if self.eat("(") => {
                self.count_operation()?;
                let (inner, _) = self.operation(0)?;
                self.expect(")", "`)`")?;
                inner
            }
            _ => match self.kind(TokenKind::Word, "a variable, `_`, a string or a number")?.text {
                "_" => WrittenTerm::Wildcard,
                _ if self.peek().text == "(" => {
                    self.count_operation()?;
                    WrittenTerm::Call(token, self.list(|parser| parser.operation(0))?)
                }
                name => WrittenTerm::Variable(name),
            },
        };
        Ok((term, self.since(token.span)))
    }

    fn number(&mut self) -> Parsed<u32> {
        let token = self.kind(TokenKind::Number, "a number")?;
        let too_large =
            |_| RuleError::new("this number is too large", token.span, format!("the largest is {}", u32::MAX));
        token.text.parse().map_err(too_large)
    }
}
