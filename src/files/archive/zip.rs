//! The entries of a zip file.

use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::UnpackError;
use super::unpacker::{Entry, Kind, Unpacker, check_length};
use crate::text::Decoder;

pub fn unpack(
    file: impl Read + Seek,
    decoder: Decoder,
    unpacker: &mut Unpacker<'_>,
) -> Result<(), UnpackError> {
    let mut zip = ZipArchive::new(file).map_err(|cause| UnpackError::unreadable("zip", cause))?;
    check_length(zip.len())?;
    for (index, name) in entry_names(&zip, decoder, unpacker).iter().enumerate() {
        let is_folder = name.ends_with(['/', '\\']);
        if is_folder {
            unpacker.note_folder(name);
            continue;
        }
        match zip.by_index(index) {
            Ok(mut content) => {
                let kind = if content.is_symlink() {
                    Kind::Link
                } else {
                    let mode = content.unix_mode().unwrap_or_default();
                    Kind::File { mode }
                };
                let size = content.size();
                unpacker.offer(Entry { name, size, kind }, &mut content)?;
            }
            Err(cause) => {
                let kind = Kind::Unreadable(format!("it cannot be read ({cause})"));
                let size = 0;
                unpacker.offer(Entry { name, size, kind }, &mut io::empty())?;
            }
        }
    }
    Ok(())
}

/// Windows stores names in the local code page. One guess from all of them beats one for each.
fn entry_names(
    zip: &ZipArchive<impl Read + Seek>,
    decoder: Decoder,
    unpacker: &mut Unpacker<'_>,
) -> Vec<String> {
    let legacy: Vec<_> = zip
        .file_names_raw()
        .filter(|name| str::from_utf8(name).is_err())
        .collect();
    let legacy = legacy.join(&b' ');
    let together = decoder.decode(&legacy);
    unpacker.note_guess(&together);
    let decoder = Decoder::of(together.encoding);
    zip.file_names_raw()
        .map(|name| decoder.decode(name).text.into_owned())
        .collect()
}
