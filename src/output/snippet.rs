//! Draws labelled source lines as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::{SourceFile, Span};

/// Labels further apart than this are drawn separately, so that a report costs the same in any size of file.
const NEAR_LINES: u32 = 200;

/// Of a longer line, only the text round a label is shown.
const LONG_LINE: u32 = 400;
const CONTEXT: u32 = 40;

#[derive(Clone, Copy)]
pub struct Style {
    pub is_coloured: bool,
}

impl Style {
    fn paint(self, code: &str, text: &str) -> String {
        if self.is_coloured { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_string() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    pub fn dim(self, text: &str) -> String {
        self.paint("2", text)
    }

    pub fn striking(self, text: &str) -> String {
        self.paint("33", text)
    }

    pub fn calm(self, text: &str) -> String {
        self.paint("36", text)
    }

    pub fn alarming(self, text: &str) -> String {
        self.paint("1;91", text)
    }
}

#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub file: &'a SourceFile,
    pub span: Span,
    pub text: &'a str,
}

pub struct Report<'a> {
    pub level: Level<'a>,
    pub code: Option<&'a str>,
    pub title: &'a str,
    /// The first is the main one.
    pub marks: Vec<Mark<'a>>,
    pub footer: Vec<(Level<'a>, String)>,
}

impl Mark<'_> {
    fn line(&self) -> u32 {
        self.file.line_of(self.span.start)
    }

    /// Its span, cut to its first line and to a length that can be shown.
    fn shown(&self) -> Span {
        let line = self.file.line(self.line());
        let start = self.span.start.min(line.end);
        let end = self.span.end.min(line.end).min(start + 2 * CONTEXT).max(start);
        Span { start, end: self.file.text.ceil_char_boundary(end as usize) as u32 }
    }

    fn is_on_long_line(&self) -> bool {
        self.file.line(self.line()).range().len() > LONG_LINE as usize
    }

    fn is_near(&self, next: &Mark) -> bool {
        std::ptr::eq(self.file, next.file)
            && !self.is_on_long_line()
            && !next.is_on_long_line()
            && next.line() - self.line() <= NEAR_LINES
            && next.span.start - self.span.start <= NEAR_LINES * LONG_LINE / 4
    }
}

impl Report<'_> {
    pub fn render(self, style: Style) -> String {
        let title = self.level.primary_title(self.title);
        let mut group = Group::with_title(match self.code {
            Some(code) => title.id(code),
            None => title,
        });
        let mut marks: Vec<(usize, Mark)> = self.marks.into_iter().enumerate().collect();
        marks.sort_by_key(|(_, mark)| (&mark.file.name, mark.span));
        let mut clusters: Vec<&[(usize, Mark)]> = marks.chunk_by(|(_, mark), (_, next)| mark.is_near(next)).collect();
        clusters.sort_by_key(|cluster| cluster.iter().map(|(index, _)| *index).min());
        for cluster in clusters {
            let (first, last) = (cluster[0].1, cluster[cluster.len() - 1].1);
            let file = first.file;
            let mut shown = file.line(first.line()).to(file.line(last.line()));
            // A mark on an empty line is drawn there only if that line has its end.
            if file.line(last.line()).range().is_empty() && last.line() < file.line_count() {
                shown.end = file.line(last.line() + 1).start;
            }
            if first.is_on_long_line() {
                let start = file
                    .text
                    .floor_char_boundary(first.shown().start.saturating_sub(CONTEXT).max(shown.start) as usize);
                shown = Span::new(
                    start..file.text.floor_char_boundary((first.shown().end + CONTEXT).min(shown.end) as usize),
                );
                let place = file.place(first.span.start);
                group = group
                    .element(Origin::path(&*file.name).line(place.line as usize).char_column(place.column as usize));
            }
            let annotations = cluster.iter().map(|(index, mark)| {
                let kind = if *index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                let Span { start, end } = mark.shown();
                kind.span((start - shown.start) as usize..(end - shown.start) as usize)
                    .label(Some(mark.text).filter(|text| !text.is_empty()))
            });
            let path = (!first.is_on_long_line()).then_some(&*file.name);
            group = group.element(
                Snippet::source(file.slice(shown))
                    .line_start(first.line() as usize)
                    .path(path)
                    .annotations(annotations),
            );
        }
        let group = group.elements(self.footer.iter().map(|(level, text)| level.clone().message(text)));
        let renderer = if style.is_coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(160).render(&[group]) + "\n"
    }
}
