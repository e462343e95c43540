//! Test ids in a script: in JSX, in objects of attributes, and in a component's inline template.

use swc_ecma_ast::{
    JSXAttrName, JSXAttrOrSpread, JSXAttrValue, JSXElement, JSXElementChild, JSXElementName, JSXExpr, KeyValueProp,
    Module,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::element::{Attributes, Markup, TestId};
use super::template;
use crate::ts::syntax;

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
        markup.open(tag(element), attributes(element));
        self.read_children(&element.children, markup);
        markup.close(tag(element));
    }

    fn read_children(&mut self, children: &[JSXElementChild], markup: &mut Markup) {
        for child in children {
            match child {
                JSXElementChild::JSXText(text) => markup.text(text.value.as_str()),
                JSXElementChild::JSXElement(element) => self.read_element(element, markup),
                JSXElementChild::JSXFragment(fragment) => self.read_children(&fragment.children, markup),
                JSXElementChild::JSXSpreadChild(_) => markup.text(None),
                JSXElementChild::JSXExprContainer(braces) => {
                    markup.text(embedded_string(&braces.expr));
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

/// The tag's name; that of `<Menu.Item>` is `Item`.
pub fn tag(element: &JSXElement) -> &str {
    match &element.opening.name {
        JSXElementName::Ident(name) => &name.sym,
        JSXElementName::JSXMemberExpr(member) => &member.prop.sym,
        JSXElementName::JSXNamespacedName(name) => &name.name.sym,
    }
}

pub fn attributes(element: &JSXElement) -> Attributes {
    let read = |attribute: &JSXAttrOrSpread| {
        let JSXAttrOrSpread::JSXAttr(attribute) = attribute else { return None };
        let JSXAttrName::Ident(name) = &attribute.name else { return None };
        let value = match &attribute.value {
            None => Some("true"),
            Some(JSXAttrValue::Str(text)) => text.value.as_str(),
            Some(JSXAttrValue::JSXExprContainer(braces)) => embedded_string(&braces.expr),
            Some(_) => None,
        };
        Some((name.sym.to_string(), value.map(str::to_owned)))
    };
    element.opening.attrs.iter().filter_map(read).collect()
}

/// The text of `{"text"}`. That of `{/* a comment */}` is empty.
fn embedded_string(expr: &JSXExpr) -> Option<&str> {
    match expr {
        JSXExpr::Expr(expr) => syntax::string(expr),
        JSXExpr::JSXEmptyExpr(_) => Some(""),
    }
}
