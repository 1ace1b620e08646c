//! Where a value can go next. A file is added when a value first reaches it.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cr_resolve::{FileId, Name, Site, SyntaxId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

pub type CallId = usize;
pub type FunctionId = usize;
pub type ClassId = usize;

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    pub calls: Vec<Call>,
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    pub files: FxHashMap<FileId, File>,
    /// The position of each call, function and class of the summaries in its own list.
    pub positions: FxHashMap<SyntaxId, usize>,
}

/// An expression or a variable.
pub struct Node {
    pub origin: Origin,
    pub uses: SmallVec<[Use; 1]>,
}

/// Where a node's own value comes from.
#[derive(Clone)]
pub enum Origin {
    Other,
    Text(Name),
    /// With what is assigned to it. One at a file's top level has its place and name.
    Variable(SmallVec<[NodeId; 2]>, Option<(FileId, Name)>),
    /// An imported name, with the module; or one that nothing in the file declares.
    Outer(FileId, Name, Option<Name>),
    Parameter(FunctionId, usize),
    Member(NodeId, Name),
    /// An item; with its position, if that is written.
    Item(NodeId, Option<usize>),
    /// What is spread into it has no name.
    Object(Vec<(Name, NodeId)>),
    Function(FunctionId),
    Call(CallId),
    This(Option<ClassId>),
    /// The members of the component that a file is.
    Component(FileId),
}

#[derive(Clone)]
pub enum Use {
    Flows(NodeId),
    /// A pattern has no line, so its site is the last one known before it.
    Read {
        name: Name,
        to: NodeId,
        site: Site,
        is_exact: bool,
    },
    /// A subscript that is no known text has a site.
    Item {
        position: Option<usize>,
        to: NodeId,
        computed: Option<Site>,
    },
    /// What a pattern leaves of an object.
    Rest(Rc<[Name]>, NodeId),
    Entry(Name, NodeId),
    Element(usize, NodeId),
    Assigned(NodeId, Site),
    Argument(CallId, usize),
    Callee(CallId),
    Receiver(CallId),
    Returned(FunctionId),
    /// The names that lead to its declared type.
    Typed(FileId, Rc<[Name]>),
    Lost(Site),
}

pub struct Call {
    /// Nothing in a template, and for an element.
    pub syntax: Option<SyntaxId>,
    pub site: Site,
    pub callee: NodeId,
    pub method: Option<(NodeId, Name)>,
    /// Each with its keyword.
    pub arguments: Vec<(NodeId, Option<Name>)>,
    pub result: NodeId,
    pub is_element: bool,
}

pub struct Function {
    pub syntax: SyntaxId,
    pub site: Site,
    pub node: NodeId,
    /// Without Python's `self`. Each has its name, and whether it takes the rest.
    pub parameters: Vec<(NodeId, Option<Name>, bool)>,
    pub results: Vec<NodeId>,
    /// It stands in another function, so each activation of that has its own.
    pub is_closure: bool,
    /// For a method: the instance that it is a member of, and its name.
    pub member: Option<(NodeId, Name)>,
    pub is_getter: bool,
}

pub struct Class {
    pub syntax: SyntaxId,
    pub site: Site,
    pub this: NodeId,
    pub members: FxHashMap<Name, NodeId>,
    pub has_template: bool,
}

pub struct File {
    pub variables: FxHashMap<Name, NodeId>,
    /// The members of the component that the file is.
    pub component: Option<NodeId>,
    pub calls: std::ops::Range<CallId>,
    /// The result of each member that is read, by line and name.
    pub reads: Vec<(u32, Name, NodeId)>,
}

impl Graph {
    pub fn node(&mut self, origin: Origin) -> NodeId {
        self.nodes.push(Node { origin, uses: SmallVec::new() });
        NodeId(self.nodes.len() as u32 - 1)
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}
