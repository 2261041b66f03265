//! As much of a JVM class file as tells whether a program can start in it.
//!
//! The layout is that of the JVM specification, chapter 4.

const MAGIC: &[u8] = b"\xca\xfe\xba\xbe";
const STATIC: u16 = 0x8;
const PRIVATE: u16 = 0x2;

#[derive(Debug, PartialEq)]
pub struct Class {
    /// With dots, as `java` takes it.
    pub name: String,
    pub source_file: Option<String>,
    /// It has `static void main(String[])`.
    pub has_classic_main: bool,
    /// It has that, or a `main` without `static` or without arguments, which Java 25 can start.
    pub has_compact_main: bool,
}

impl Class {
    /// Its name without its package.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a [u8]),
    /// Holds the index of the class's name.
    Class(u16),
    Other,
}

/// A field or a method.
struct Member<'a> {
    flags: u16,
    name: &'a [u8],
    signature: &'a [u8],
}

struct Attribute<'a> {
    name: &'a [u8],
    content: &'a [u8],
}

struct Parser<'a> {
    rest: &'a [u8],
    constants: Vec<Constant<'a>>,
}

/// `None` for bytes that are no whole class file.
pub fn parse(bytes: &[u8]) -> Option<Class> {
    let mut parser = Parser {
        rest: bytes.strip_prefix(MAGIC)?,
        // Constants are counted from 1.
        constants: vec![Constant::Other],
    };
    let _version = parser.take(4)?;
    parser.read_constants()?;
    let _flags = parser.number()?;
    let name = parser.class_name()?;
    let _superclass = parser.number()?;
    let interfaces = parser.number()?;
    parser.take(usize::from(interfaces) * 2)?;
    let _fields = parser.members()?;
    let methods = parser.members()?;
    let attributes = parser.attributes()?;

    let mut class = Class {
        name: String::from_utf8_lossy(name).replace('/', "."),
        source_file: None,
        has_classic_main: false,
        has_compact_main: false,
    };
    for method in methods {
        if method.name == b"main" && method.flags & PRIVATE == 0 {
            let takes_arguments = method.signature == b"([Ljava/lang/String;)V";
            class.has_classic_main |= takes_arguments && method.flags & STATIC != 0;
            class.has_compact_main |= takes_arguments || method.signature == b"()V";
        }
    }
    if let Some(source_file) = attributes.iter().find(|it| it.name == b"SourceFile")
        && let Ok(index) = source_file.content.try_into()
    {
        let name = parser.text(u16::from_be_bytes(index))?;
        class.source_file = Some(String::from_utf8_lossy(name).into_owned());
    }
    Some(class)
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    fn number(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    fn text(&self, index: u16) -> Option<&'a [u8]> {
        match self.constants.get(usize::from(index))? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Reads an index, and gives the text that it stands for.
    fn indexed_text(&mut self) -> Option<&'a [u8]> {
        let index = self.number()?;
        self.text(index)
    }

    fn class_name(&mut self) -> Option<&'a [u8]> {
        let index = usize::from(self.number()?);
        match self.constants.get(index)? {
            Constant::Class(name) => self.text(*name),
            _ => None,
        }
    }

    fn read_constants(&mut self) -> Option<()> {
        let count = usize::from(self.number()?);
        while self.constants.len() < count {
            let constant = self.constant()?;
            self.constants.push(constant);
        }
        Some(())
    }

    /// The tags and sizes are those of section 4.4.
    fn constant(&mut self) -> Option<Constant<'a>> {
        let size = match self.take(1)?[0] {
            1 => {
                let length = self.number()?;
                return self.take(length.into()).map(Constant::Text);
            }
            7 => return self.number().map(Constant::Class),
            5 | 6 => {
                // A long or a double takes two places.
                self.constants.push(Constant::Other);
                8
            }
            8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            _ => return None,
        };
        self.take(size)?;
        Some(Constant::Other)
    }

    fn members(&mut self) -> Option<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for _ in 0..self.number()? {
            members.push(Member {
                flags: self.number()?,
                name: self.indexed_text()?,
                signature: self.indexed_text()?,
            });
            self.attributes()?;
        }
        Some(members)
    }

    fn attributes(&mut self) -> Option<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        for _ in 0..self.number()? {
            let name = self.indexed_text()?;
            let length = u32::from_be_bytes(self.take(4)?.try_into().ok()?);
            let content = self.take(length as usize)?;
            attributes.push(Attribute { name, content });
        }
        Some(attributes)
    }
}
