//! A summary as bytes that are quick to read, for a cache. Only the build that wrote them may read them.
//!
//! All strings stand together at the start, so that they are checked as UTF-8 once. A name is spelt where it first
//! occurs and is a number after that, so that it is interned once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::name::intern;
use crate::summary::*;

impl Summary {
    pub fn encode(&self) -> Vec<u8> {
        let (mut writer, mut head) = (Writer::default(), Writer::default());
        self.write(&mut writer);
        head.number(writer.strings.len());
        head.number(writer.names.len());
        [&head.bytes, writer.strings.as_bytes(), &writer.bytes].concat()
    }

    /// It recurses as deeply as the bytes say, so they must be known to come from [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut head = Reader { bytes, strings: "", names: Vec::new() };
        let (length, names) = (head.number()?, head.count()?);
        let (strings, bytes) = head.bytes.split_at_checked(length)?;
        Self::read(&mut Reader { bytes, strings: str::from_utf8(strings).ok()?, names: Vec::with_capacity(names) })
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    strings: String,
    /// By their addresses, which spares a look at each.
    names: FxHashMap<usize, usize>,
}

impl Writer {
    /// Seven bits to a byte, the lowest first.
    fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn string(&mut self, text: &str) {
        self.number(text.len());
        self.strings.push_str(text);
    }

    fn items<T: Encoded>(&mut self, items: &[T]) {
        self.number(items.len());
        items.iter().for_each(|item| item.write(self));
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    strings: &'a str,
    names: Vec<Name>,
}

impl<'a> Reader<'a> {
    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    fn number(&mut self) -> Option<usize> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte()?;
            number |= usize::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }

    /// Of things that each take a byte at least.
    fn count(&mut self) -> Option<usize> {
        self.number().filter(|count| *count <= self.bytes.len())
    }

    fn string(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        let (text, rest) = self.strings.split_at_checked(length)?;
        self.strings = rest;
        Some(text)
    }
}

trait Encoded: Sized {
    fn write(&self, to: &mut Writer);
    fn read(from: &mut Reader) -> Option<Self>;
}

impl Encoded for Name {
    fn write(&self, to: &mut Writer) {
        let next = to.names.len();
        let index = *to.names.entry(self.address()).or_insert(next);
        to.number(index);
        if index == next {
            to.string(self);
        }
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let index = from.number()?;
        if index == from.names.len() {
            let name = intern(from.string()?);
            from.names.push(name);
        }
        from.names.get(index).copied()
    }
}

impl Encoded for Arc<str> {
    fn write(&self, to: &mut Writer) {
        to.string(self);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        from.string().map(Arc::from)
    }
}

impl Encoded for bool {
    fn write(&self, to: &mut Writer) {
        to.bytes.push(u8::from(*self));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(from.byte()? != 0)
    }
}

impl Encoded for Line {
    fn write(&self, to: &mut Writer) {
        to.number(*self as usize);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        from.number()?.try_into().ok()
    }
}

impl Encoded for f64 {
    fn write(&self, to: &mut Writer) {
        to.bytes.extend(self.to_le_bytes());
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let (number, rest) = from.bytes.split_first_chunk()?;
        from.bytes = rest;
        Some(f64::from_le_bytes(*number))
    }
}

impl<T: Encoded> Encoded for Option<T> {
    fn write(&self, to: &mut Writer) {
        self.is_some().write(to);
        self.iter().for_each(|value| value.write(to));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        if bool::read(from)? { T::read(from).map(Some) } else { Some(None) }
    }
}

impl<T: Encoded> Encoded for Vec<T> {
    fn write(&self, to: &mut Writer) {
        to.items(self);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let count = from.count()?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(T::read(from)?);
        }
        Some(items)
    }
}

impl<T: Encoded> Encoded for Box<[T]> {
    fn write(&self, to: &mut Writer) {
        to.items(self);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Vec::read(from).map(Vec::into_boxed_slice)
    }
}

impl<T: Encoded, const N: usize> Encoded for Box<[T; N]> {
    fn write(&self, to: &mut Writer) {
        to.items(&self[..]);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Vec::<T>::read(from)?.try_into().ok()
    }
}

impl<T: Encoded> Encoded for Box<T> {
    fn write(&self, to: &mut Writer) {
        T::write(self, to);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        T::read(from).map(Box::new)
    }
}

impl<T: Encoded> Encoded for Arc<T> {
    fn write(&self, to: &mut Writer) {
        T::write(self, to);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        T::read(from).map(Arc::new)
    }
}

impl<A: Encoded, B: Encoded> Encoded for (A, B) {
    fn write(&self, to: &mut Writer) {
        self.0.write(to);
        self.1.write(to);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some((A::read(from)?, B::read(from)?))
    }
}

/// A field that is not listed does not compile.
macro_rules! structs {
    ($($name:ident { $($field:ident)* })*) => {$(
        impl Encoded for $name {
            fn write(&self, to: &mut Writer) {
                $(self.$field.write(to);)*
            }

            fn read(from: &mut Reader) -> Option<Self> {
                Some(Self { $($field: Encoded::read(from)?),* })
            }
        }
    )*};
}

/// Each variant has its tag, and a name for each of its fields.
macro_rules! enums {
    ($($name:ident { $($tag:literal $variant:ident $(($($item:ident)*))? $({ $($field:ident)* })?),* })*) => {$(
        impl Encoded for $name {
            fn write(&self, to: &mut Writer) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        to.bytes.push($tag);
                        $($($item.write(to);)*)?
                        $($($field.write(to);)*)?
                    }
                )*}
            }

            fn read(from: &mut Reader) -> Option<Self> {
                match from.byte()? {
                    $($tag => {
                        $($(let $item = Encoded::read(from)?;)*)?
                        $($(let $field = Encoded::read(from)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

structs! {
    Summary { language body dependencies called broken }
    Declare { pattern annotation value block_scoped }
    Import { module binding line }
    If { condition then otherwise }
    Condition { test text }
    ForEach { key item iterable body }
    Try { body handlers finally }
    Global { kind name has_fallback }
    Choice { condition then otherwise }
    Call { callee arguments type_arguments kind line }
    Function {
        name parameters returns body decorators outer_names kind is_static is_abstract is_hidden is_generator line
    }
    Parameter { pattern annotation default decorators kind promoted }
    Class { name kind bases interfaces traits keywords type_parameters decorators fields methods setup line }
    Field { name annotation value decorators is_static line }
}

enums! {
    Language { 0 TypeScript, 1 Php, 2 Python, 3 Go, 4 Java }
    Stmt {
        0 Expr(a), 1 Declare(a), 2 Function(a), 3 Class(a), 4 TypeAlias { name value }, 5 Constant { name value },
        6 Import(a), 7 Export(a), 8 Return(a), 9 Throw(a), 10 Break, 11 Continue, 12 If(a), 13 ForEach(a), 14 Loop(a),
        15 Try(a), 16 Block(a), 17 Package(a)
    }
    ImportBinding { 0 None, 1 Module { local }, 2 Member { name local }, 3 Star }
    Export {
        0 Local { local exported line }, 1 Default { value line }, 2 From { module name exported line },
        3 Star { module }
    }
    Pattern {
        0 Ignore, 1 Name(a), 2 Place(a), 3 Append(a), 4 List { items rest }, 5 Object { entries rest }, 6 WithDefault(a)
    }
    Expr {
        0 Unknown, 1 Null, 2 Bool(a), 3 Number(a), 4 Text(a), 5 Regex(a), 6 Concat(a), 7 Name(a), 8 Global(a), 9 This,
        10 Super, 11 OwnClass, 12 CalledClass, 13 Member { object name line }, 14 Index { object index line },
        15 Slice(a), 16 Call(a), 17 List(a), 18 Object(a), 19 Comprehension { body keyed }, 20 Function(a), 21 Class(a),
        22 Assign(a), 23 Not(a), 24 Binary(a b), 25 Choice(a), 26 Cast { value annotation }, 27 TypeOf(a),
        28 Yield { value spread }, 29 Include { path once line }, 30 Sequence(a), 31 Opaque(a)
    }
    GlobalKind { 0 Class, 1 Function, 2 Constant }
    Operator { 0 Add, 1 Modulo, 2 Divide, 3 Union, 4 And, 5 Or, 6 Coalesce, 7 Equal, 8 In }
    CallKind { 0 Plain, 1 New, 2 Tagged, 3 Reference }
    Argument { 0 Positional(a), 1 Named(a b), 2 Spread(a), 3 SpreadNamed(a) }
    Item { 0 One(a), 1 Spread(a) }
    Entry { 0 Named(a b), 1 Computed(a b), 2 Positional(a), 3 Spread(a) }
    FunctionKind { 0 Plain, 1 Arrow, 2 Constructor, 3 Getter, 4 Setter, 5 ClassMethod }
    ParameterKind { 0 Plain, 1 NamedOnly, 2 Rest, 3 RestNamed }
    ClassKind { 0 Concrete, 1 Abstract, 2 Interface, 3 Trait, 4 Enum }
}
