//! Builds the flat tree from SWC's.

use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::{Data, Kind, Tree};
use crate::source::Span;
use crate::ts::{span_of, syntax};

pub(super) fn lower(module: &Module) -> Tree {
    let mut lower = Lower { tree: Tree::default(), open: 0 };
    lower.wrap(Kind::Module, module);
    lower.tree
}

struct Lower {
    tree: Tree,
    /// The node that is getting its children.
    open: usize,
}

impl Lower {
    fn node(&mut self, kind: Kind, at: &impl Spanned, text: &str, children: impl FnOnce(&mut Self)) {
        let (id, parent) = (self.tree.nodes.len(), self.open);
        let start = self.tree.words.len();
        self.tree.words.push_str(text);
        let text = Span::new(start, self.tree.words.len());
        self.tree.nodes.push(Data { kind, span: span_of(at.span()), text, parent, end: 0 });
        self.open = id;
        children(self);
        self.open = parent;
        self.tree.nodes[id].end = self.tree.nodes.len();
    }

    fn leaf(&mut self, kind: Kind, at: &impl Spanned, text: &str) {
        self.node(kind, at, text, |_| {});
    }

    fn wrap(&mut self, kind: Kind, node: &(impl Spanned + VisitWith<Self>)) {
        self.node(kind, node, "", |this| node.visit_children_with(this));
    }

    fn declare(&mut self, at: &impl Spanned, name: &Ident, value: impl FnOnce(&mut Self)) {
        self.node(Kind::Variable, at, "", |this| {
            this.leaf(Kind::Binding, name, &name.sym);
            value(this);
        });
    }

    fn keyed(&mut self, kind: Kind, at: &impl Spanned, key: &PropName, value: &impl VisitWith<Self>) {
        self.node(kind, at, syntax::key(key).unwrap_or_default(), |this| value.visit_with(this));
    }

    fn field(&mut self, at: &impl Spanned, name: &str, kind: &Option<Box<TsTypeAnn>>, value: Option<&Expr>) {
        self.node(Kind::Property, at, name, |this| {
            this.annotation(kind);
            value.into_iter().for_each(|value| value.visit_with(this));
        });
    }

    fn call(&mut self, at: &impl Spanned, callee: &impl VisitWith<Self>, args: &[ExprOrSpread]) {
        self.node(Kind::Call, at, "", |this| {
            callee.visit_with(this);
            args.visit_with(this);
        });
    }

    fn parameter(&mut self, pattern: &(impl Spanned + VisitWith<Self>)) {
        self.node(Kind::Parameter, pattern, "", |this| pattern.visit_with(this));
    }

    fn annotation(&mut self, annotation: &Option<Box<TsTypeAnn>>) {
        if let Some(annotation) = annotation {
            self.named_type(&annotation.type_ann);
        }
    }

    fn named_type(&mut self, written: &TsType) {
        use TsKeywordTypeKind::{TsBooleanKeyword, TsNumberKeyword, TsStringKeyword};
        match written {
            TsType::TsTypeRef(TsTypeRef { type_name: TsEntityName::Ident(name), type_params, .. }) => {
                self.node(Kind::Type, written, &name.sym, |this| {
                    this.leaf(Kind::Name, name, &name.sym);
                    type_params.iter().flat_map(|list| list.params.first()).for_each(|first| this.named_type(first));
                });
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
                union.types.iter().filter(|one| one.is_ts_type_ref()).take(1).for_each(|one| self.named_type(one));
            }
            TsType::TsKeywordType(TsKeywordType {
                kind: TsStringKeyword | TsNumberKeyword | TsBooleanKeyword, ..
            }) => {
                self.leaf(Kind::Type, written, "");
            }
            _ => {}
        }
    }
}

fn export_name(name: &ModuleExportName) -> &str {
    match name {
        ModuleExportName::Ident(name) => &name.sym,
        ModuleExportName::Str(name) => name.value.as_str().unwrap_or_default(),
    }
}

fn operator_kind(expr: &Expr) -> Kind {
    match expr {
        Expr::This(_) => Kind::This,
        Expr::Array(_) => Kind::Array,
        Expr::Object(_) => Kind::Object,
        Expr::New(_) => Kind::New,
        Expr::Await(_) => Kind::Await,
        Expr::Cond(_) => Kind::Ternary,
        Expr::Assign(_) => Kind::Assign,
        Expr::Lit(Lit::Bool(literal)) => Kind::Boolean(literal.value),
        Expr::Lit(_) => Kind::Literal,
        Expr::Unary(UnaryExpr { op: UnaryOp::Void, .. }) => Kind::Void,
        Expr::Unary(UnaryExpr { op: UnaryOp::Bang, .. }) => Kind::Not,
        Expr::Bin(BinExpr { op: BinaryOp::Add, .. }) => Kind::Plus,
        Expr::Bin(BinExpr { op: BinaryOp::LogicalAnd, .. }) => Kind::And,
        Expr::Bin(BinExpr { op: BinaryOp::LogicalOr | BinaryOp::NullishCoalescing, .. }) => Kind::Or,
        _ => Kind::Other,
    }
}

impl Visit for Lower {
    fn visit_ts_type(&mut self, _: &TsType) {}

    fn visit_ts_interface_decl(&mut self, _: &TsInterfaceDecl) {}

    fn visit_ts_expr_with_type_args(&mut self, _: &TsExprWithTypeArgs) {}

    fn visit_ts_enum_decl(&mut self, decl: &TsEnumDecl) {
        self.declare(decl, &decl.id, |this| this.leaf(Kind::Literal, decl, ""));
    }

    fn visit_import_decl(&mut self, import: &ImportDecl) {
        self.node(Kind::Import, import, &import.src.value.to_string_lossy(), |this| import.specifiers.visit_with(this));
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier) {
        let (imported, local) = match specifier {
            ImportSpecifier::Named(it) => (it.imported.as_ref().map_or(&*it.local.sym, export_name), &it.local),
            ImportSpecifier::Default(it) => ("default", &it.local),
            ImportSpecifier::Namespace(it) => ("*", &it.local),
        };
        self.node(Kind::ImportedName, specifier, imported, |this| this.leaf(Kind::Binding, local, &local.sym));
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        let names = |this: &mut Self, inner: Kind| {
            for specifier in &export.specifiers {
                let (name, original) = match specifier {
                    ExportSpecifier::Named(it) => (it.exported.as_ref().unwrap_or(&it.orig), export_name(&it.orig)),
                    ExportSpecifier::Namespace(it) => (&it.name, "*"),
                    ExportSpecifier::Default(_) => continue,
                };
                this.node(Kind::Export, specifier, export_name(name), |this| this.leaf(inner, specifier, original));
            }
        };
        match &export.src {
            Some(from) => {
                self.node(Kind::Import, export, &from.value.to_string_lossy(), |this| names(this, Kind::ImportedName));
            }
            None => names(self, Kind::Name),
        }
    }

    fn visit_export_all(&mut self, export: &ExportAll) {
        self.leaf(Kind::ExportAll, export, &export.src.value.to_string_lossy());
    }

    fn visit_export_decl(&mut self, export: &ExportDecl) {
        self.wrap(Kind::Export, export);
    }

    fn visit_export_default_expr(&mut self, export: &ExportDefaultExpr) {
        self.node(Kind::Export, export, "default", |this| export.expr.visit_with(this));
    }

    fn visit_export_default_decl(&mut self, export: &ExportDefaultDecl) {
        self.node(Kind::Export, export, "default", |this| match &export.decl {
            DefaultDecl::Class(ClassExpr { ident: Some(name), .. })
            | DefaultDecl::Fn(FnExpr { ident: Some(name), .. }) => {
                this.declare(export, name, |this| export.decl.visit_with(this));
            }
            nameless => nameless.visit_with(this),
        });
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let kind = match statement {
            Stmt::Block(_) | Stmt::Decl(_) => return statement.visit_children_with(self),
            Stmt::Expr(_) => Kind::Statement,
            Stmt::Return(_) => Kind::Return,
            Stmt::Throw(_) => Kind::Throw,
            Stmt::If(_) => Kind::If,
            Stmt::Switch(_) => Kind::Switch,
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_) => Kind::Loop,
            _ => Kind::Other,
        };
        self.wrap(kind, statement);
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.wrap(Kind::Block, block);
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.wrap(Kind::Block, body);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        self.wrap(Kind::Catch, clause);
    }

    fn visit_var_decl(&mut self, decl: &VarDecl) {
        let keyword = if decl.kind == VarDeclKind::Var { "var" } else { "" };
        // What is only declared is a global.
        for variable in decl.decls.iter().filter(|_| !decl.declare) {
            self.node(Kind::Variable, variable, keyword, |this| variable.visit_children_with(this));
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        self.wrap(Kind::Variable, variable);
    }

    fn visit_fn_decl(&mut self, decl: &FnDecl) {
        if decl.function.body.is_some() {
            self.declare(decl, &decl.ident, |this| decl.function.visit_with(this));
        }
    }

    fn visit_class_decl(&mut self, decl: &ClassDecl) {
        self.declare(decl, &decl.ident, |this| decl.class.visit_with(this));
    }

    fn visit_function(&mut self, function: &Function) {
        let Some(body) = &function.body else { return self.leaf(Kind::Other, function, "") };
        self.node(Kind::Function { is_async: function.is_async, is_arrow: false }, function, "", |this| {
            function.params.iter().for_each(|parameter| this.parameter(&parameter.pat));
            this.annotation(&function.return_type);
            body.visit_with(this);
        });
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.node(Kind::Function { is_async: arrow.is_async, is_arrow: true }, arrow, "", |this| {
            arrow.params.iter().for_each(|parameter| this.parameter(parameter));
            this.annotation(&arrow.return_type);
            arrow.body.visit_with(this);
        });
    }

    fn visit_class(&mut self, class: &Class) {
        self.node(Kind::Class, class, "", |this| {
            if let Some(base) = &class.super_class {
                this.node(Kind::Extends, base, "", |this| base.visit_with(this));
            }
            class.body.visit_with(this);
        });
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        match member {
            ClassMember::Method(it) if it.kind == MethodKind::Getter => {
                self.keyed(Kind::Getter, it, &it.key, &it.function)
            }
            ClassMember::Method(it) => self.keyed(Kind::Property, it, &it.key, &it.function),
            ClassMember::PrivateMethod(it) => {
                self.node(Kind::Property, it, &it.key.name, |this| it.function.visit_with(this));
            }
            ClassMember::ClassProp(it) => {
                self.field(it, it.key.as_ident().map_or("", |key| &key.sym), &it.type_ann, it.value.as_deref());
            }
            ClassMember::PrivateProp(it) => self.field(it, &it.key.name, &it.type_ann, it.value.as_deref()),
            other => other.visit_children_with(self),
        }
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        let Some(body) = &constructor.body else { return };
        self.node(Kind::Function { is_async: false, is_arrow: false }, constructor, "", |this| {
            constructor.params.iter().for_each(|parameter| this.parameter(parameter));
            body.visit_with(this);
        });
        let fields = constructor.params.iter().filter_map(|parameter| parameter.as_ts_param_prop()?.param.as_ident());
        fields.for_each(|field| self.field(field, &field.sym, &field.type_ann, None));
    }

    fn visit_prop(&mut self, prop: &Prop) {
        match prop {
            Prop::Shorthand(name) => {
                self.node(Kind::Property, name, &name.sym, |this| this.leaf(Kind::Name, name, &name.sym))
            }
            Prop::KeyValue(it) => self.keyed(Kind::Property, it, &it.key, &it.value),
            Prop::Method(it) => self.keyed(Kind::Property, it, &it.key, &it.function),
            Prop::Getter(it) => self.keyed(Kind::Getter, it, &it.key, &it.function),
            other => self.wrap(Kind::Other, other),
        }
    }

    fn visit_spread_element(&mut self, spread: &SpreadElement) {
        self.wrap(Kind::Spread, spread);
    }

    fn visit_expr_or_spread(&mut self, item: &ExprOrSpread) {
        if item.spread.is_some() { self.wrap(Kind::Spread, item) } else { item.expr.visit_with(self) }
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.node(Kind::Binding, &name.id, &name.sym, |this| this.annotation(&name.type_ann));
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Ident(name) => name.visit_with(self),
            Pat::Object(_) => self.wrap(Kind::ObjectPattern, pattern),
            Pat::Assign(_) => self.wrap(Kind::Defaulted, pattern),
            _ => self.wrap(Kind::Other, pattern),
        }
    }

    fn visit_object_pat_prop(&mut self, prop: &ObjectPatProp) {
        match prop {
            ObjectPatProp::KeyValue(it) => self.keyed(Kind::Property, it, &it.key, &it.value),
            ObjectPatProp::Assign(it) => {
                self.node(Kind::Property, it, &it.key.sym, |this| it.visit_children_with(this))
            }
            ObjectPatProp::Rest(it) => self.wrap(Kind::Spread, it),
        }
    }

    fn visit_assign_target(&mut self, target: &AssignTarget) {
        match target {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => self.leaf(Kind::Name, name, &name.sym),
            AssignTarget::Simple(simple) => simple.visit_children_with(self),
            AssignTarget::Pat(pattern) => self.leaf(Kind::Other, pattern, ""),
        }
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        let index = || syntax::string(&member.prop.as_computed()?.expr);
        let name = syntax::member_name(&member.prop).or_else(index).unwrap_or_default();
        self.node(Kind::Member, member, name, |this| member.visit_children_with(this));
    }

    fn visit_super_prop_expr(&mut self, member: &SuperPropExpr) {
        let name = member.prop.as_ident().map_or("", |name| &name.sym);
        self.node(Kind::Member, member, name, |this| this.leaf(Kind::Super, &member.obj, ""));
    }

    fn visit_callee(&mut self, callee: &Callee) {
        match callee {
            Callee::Super(_) => self.leaf(Kind::Super, callee, ""),
            Callee::Import(_) => self.leaf(Kind::Name, callee, "import"),
            Callee::Expr(expr) => expr.visit_with(self),
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(name) => self.leaf(Kind::Name, name, &name.sym),
            Expr::Lit(Lit::Str(text)) => self.leaf(Kind::String, text, &text.value.to_string_lossy()),
            Expr::Tpl(template) => {
                let kind = if template.exprs.is_empty() { Kind::String } else { Kind::Template };
                self.node(kind, template, &template.quasis[0].raw, |this| template.exprs.visit_with(this));
            }
            Expr::Call(call) => self.call(call, &call.callee, &call.args),
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Call(call) => self.call(chain, &call.callee, &call.args),
                OptChainBase::Member(member) => member.visit_with(self),
            },
            Expr::Member(_)
            | Expr::SuperProp(_)
            | Expr::Fn(_)
            | Expr::Arrow(_)
            | Expr::Class(_)
            | Expr::Paren(_)
            | Expr::TsAs(_)
            | Expr::TsSatisfies(_)
            | Expr::TsNonNull(_)
            | Expr::TsTypeAssertion(_)
            | Expr::TsConstAssertion(_)
            | Expr::TsInstantiation(_) => expr.visit_children_with(self),
            _ => self.wrap(operator_kind(expr), expr),
        }
    }
}
