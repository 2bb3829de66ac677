//! Parses the subset of ascent that rule files are written in.

use super::lexer::{Token, TokenKind, tokens};
use super::{Comparison, MAX_PREMISES, RuleError, Span};

/// Alternatives multiply, so a rule may stand for only this many clauses.
const MAX_ALTERNATIVES: usize = 256;
/// A diagnostic is given one premise more.
const MAX_WRITTEN: usize = MAX_PREMISES - 1;
const MAX_NESTING: usize = 16;

#[derive(Clone, Debug)]
pub enum WrittenTerm<'a> {
    Variable(&'a str),
    Wildcard,
    Text(String),
    Number(u32),
    Place(u32, u32),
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
    Aggregate { result: Token<'a>, function: Token<'a>, over: Option<Token<'a>>, atom: WrittenAtom<'a> },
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
    pub name: Token<'a>,
    pub types: Vec<Token<'a>>,
    pub span: Span,
}

pub enum Item<'a> {
    Relation(Declaration<'a>),
    Clause(Clause<'a>),
    /// `#![kinds(decl_kind("var", "let"), ..)]`
    Kinds(Vec<WrittenAtom<'a>>),
    Without {
        rules: Vec<Span>,
        span: Span,
    },
}

type Parsed<T> = Result<T, RuleError>;

pub fn items(file: usize, source: &str) -> Parsed<Vec<Item<'_>>> {
    let mut parser = Parser { tokens: tokens(file, source)?, position: 0 };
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
    let mut parser = Parser { tokens: tokens(file, source)?, position: 0 };
    let bodies = parser.conjunction(0)?;
    parser.eat(";");
    parser.kind(TokenKind::End, "`,` or the end of the query")?;
    Ok(bodies)
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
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
            self.expect("without", "`without` or `kinds`")?;
            let rules = self.list(Self::rule_name)?;
            self.expect("]", "`]`")?;
            return Ok(Item::Without { rules, span: self.since(start) });
        }
        if self.ahead(1).text != "(" && self.eat("relation") {
            let name = self.kind(TokenKind::Word, "the relation's name")?;
            let types = self.list(|parser| parser.kind(TokenKind::Word, "a column type"))?;
            self.expect(";", "`;`")?;
            return Ok(Item::Relation(Declaration { comments, name, types, span: self.since(start) }));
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
        } else if self.eat("if")
            || Comparison::ALL.iter().any(|(symbol, _)| self.ahead(1).text == *symbol)
            || self.peek().text == "*"
        {
            let left = self.argument()?;
            let found = Comparison::ALL.iter().find(|(symbol, _)| self.eat(symbol));
            let (_, comparison) = found.ok_or_else(|| self.unexpected("a comparison"))?;
            WrittenPremise::Compare(left, *comparison, self.argument()?)
        } else {
            WrittenPremise::Holds(self.atom("a premise")?)
        };
        Ok(vec![vec![(premise, self.since(start))]])
    }

    fn aggregate(&mut self) -> Parsed<WrittenPremise<'a>> {
        let result = self.kind(TokenKind::Word, "a variable")?;
        self.expect("=", "`=`")?;
        if !["count", "min", "max"].contains(&self.peek().text) {
            return Err(self.unexpected("`count`, `min` or `max`"));
        }
        let function = self.kind(TokenKind::Word, "an aggregate")?;
        self.expect("(", "`(`")?;
        let over = if function.text == "count" { None } else { Some(self.kind(TokenKind::Word, "a variable")?) };
        self.expect(")", "`)`")?;
        self.expect("in", "`in`")?;
        Ok(WrittenPremise::Aggregate { result, function, over, atom: self.atom("a relation's name")? })
    }

    fn atom(&mut self, expected: &str) -> Parsed<WrittenAtom<'a>> {
        let name = self.kind(TokenKind::Word, expected)?;
        let arguments = self.list(Self::argument)?;
        Ok(WrittenAtom { name, arguments, span: self.since(name.span) })
    }

    fn argument(&mut self) -> Parsed<Argument<'a>> {
        // Ascent wants a dereference here and there; it means nothing to the rules.
        self.eat("*");
        let token = self.peek();
        let term = match token.kind {
            TokenKind::Number => {
                let number = self.number()?;
                if self.eat(":") { WrittenTerm::Place(number, self.number()?) } else { WrittenTerm::Number(number) }
            }
            TokenKind::Text => WrittenTerm::Text(unescape(self.kind(TokenKind::Text, "a string")?.text)),
            _ => match self.kind(TokenKind::Word, "a variable, `_`, a string or a number")?.text {
                "_" => WrittenTerm::Wildcard,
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

fn unescape(quoted: &str) -> String {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next(),
        other => Some(other),
    })
    .collect()
}
