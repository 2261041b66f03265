//! As much of a JVM class file as tells whether a program can start in it.

const STATIC: u16 = 0x8;
const PRIVATE: u16 = 0x2;

#[derive(Debug, PartialEq)]
pub struct Class {
    /// With dots, as `java` takes it.
    pub name: String,
    pub source_file: Option<String>,
    pub has_classic_main: bool,
    /// One without `static` or without arguments, which Java 25 can start.
    pub has_compact_main: bool,
}

#[derive(Clone, Copy)]
enum Constant<'a> {
    Text(&'a [u8]),
    Class(u16),
    Other,
}

struct Parser<'a> {
    rest: &'a [u8],
    constants: Vec<Constant<'a>>,
}

pub fn parse(bytes: &[u8]) -> Option<Class> {
    let mut parser = Parser {
        rest: bytes.strip_prefix(b"\xca\xfe\xba\xbe")?,
        constants: vec![Constant::Other],
    };
    parser.take(4)?;
    parser.read_constants()?;
    parser.take(2)?;
    let this = usize::from(parser.number()?);
    let Constant::Class(name) = *parser.constants.get(this)? else {
        return None;
    };
    let name = String::from_utf8_lossy(parser.text(name)?).replace('/', ".");
    parser.take(2)?;
    let interfaces = parser.number()?;
    parser.take(usize::from(interfaces) * 2)?;

    let mut class = Class {
        name,
        source_file: None,
        has_classic_main: false,
        has_compact_main: false,
    };
    for are_methods in [false, true] {
        for _ in 0..parser.number()? {
            let (flags, name, signature) = (parser.number()?, parser.number()?, parser.number()?);
            parser.attributes()?;
            if are_methods && parser.text(name)? == b"main" && flags & PRIVATE == 0 {
                let takes_arguments = parser.text(signature)? == b"([Ljava/lang/String;)V";
                class.has_classic_main |= takes_arguments && flags & STATIC != 0;
                class.has_compact_main |= takes_arguments || parser.text(signature)? == b"()V";
            }
        }
    }
    if let Some((_, &[high, low])) = parser
        .attributes()?
        .into_iter()
        .find(|(name, _)| *name == b"SourceFile")
    {
        class.source_file = Some(
            String::from_utf8_lossy(parser.text(u16::from_be_bytes([high, low]))?).into_owned(),
        );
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

    /// The tags and sizes are those of the JVM specification, section 4.4.
    fn read_constants(&mut self) -> Option<()> {
        let count = usize::from(self.number()?);
        while self.constants.len() < count {
            let constant = match self.take(1)?[0] {
                1 => self
                    .number()
                    .and_then(|length| self.take(length.into()))
                    .map(Constant::Text),
                7 => self.number().map(Constant::Class),
                // A long or a double takes two places.
                5 | 6 => {
                    self.constants.push(Constant::Other);
                    self.take(8).map(|_| Constant::Other)
                }
                8 | 16 | 19 | 20 => self.take(2).map(|_| Constant::Other),
                15 => self.take(3).map(|_| Constant::Other),
                3 | 4 | 9..=12 | 17 | 18 => self.take(4).map(|_| Constant::Other),
                _ => None,
            };
            self.constants.push(constant?);
        }
        Some(())
    }

    fn attributes(&mut self) -> Option<Vec<(&'a [u8], &'a [u8])>> {
        let count = self.number()?;
        let attribute = |_| {
            let name = self.number()?;
            let length = u32::from_be_bytes(self.take(4)?.try_into().ok()?);
            Some((self.text(name)?, self.take(length as usize)?))
        };
        (0..count).map(attribute).collect()
    }
}
