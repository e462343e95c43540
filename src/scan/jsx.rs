//! Test ids in a script: in JSX, in objects of attributes, and in a component's inline template.

use swc_ecma_ast::{JSXElement, JSXElementChild, KeyValueProp, Module};
use swc_ecma_visit::{Visit, VisitWith};

use super::element::{Markup, TestId};
use super::{syntax, template};

pub fn test_ids(module: &Module, attribute: &str) -> Vec<TestId> {
    let mut finder = Finder { attribute, found: Vec::new() };
    module.visit_with(&mut finder);
    finder.found
}

struct Finder<'a> {
    attribute: &'a str,
    found: Vec<TestId>,
}

impl Finder<'_> {
    fn read_element(&mut self, element: &JSXElement, markup: &mut Markup) {
        element.opening.visit_with(self);
        markup.open(syntax::tag(element), syntax::attributes(element));
        self.read_children(&element.children, markup);
        markup.close(syntax::tag(element));
    }

    fn read_children(&mut self, children: &[JSXElementChild], markup: &mut Markup) {
        for child in children {
            match child {
                JSXElementChild::JSXText(text) => markup.text(text.value.as_str()),
                JSXElementChild::JSXElement(element) => self.read_element(element, markup),
                JSXElementChild::JSXFragment(fragment) => self.read_children(&fragment.children, markup),
                JSXElementChild::JSXSpreadChild(_) => markup.text(None),
                JSXElementChild::JSXExprContainer(braces) => {
                    markup.text(syntax::embedded_string(&braces.expr));
                    braces.visit_with(self);
                }
            }
        }
    }
}

impl Visit for Finder<'_> {
    fn visit_jsx_element(&mut self, element: &JSXElement) {
        let mut markup = Markup::new(self.attribute);
        self.read_element(element, &mut markup);
        self.found.extend(markup.finish());
    }

    fn visit_key_value_prop(&mut self, pair: &KeyValueProp) {
        match (syntax::key(&pair.key), syntax::string(&pair.value)) {
            (Some("template"), Some(html)) => self.found.extend(template::test_ids(html, self.attribute)),
            (Some(key), Some(id)) if key == self.attribute && !id.is_empty() => {
                self.found.push(TestId { id: id.to_owned(), role: None, text: None });
            }
            _ => pair.visit_children_with(self),
        }
    }
}
