//! Writes files whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use lastmove_game::{Error, Result};
use tempfile::TempPath;

/// Writes each content to its path, making folders as needed. Without `overwrite`, it refuses if any file exists.
///
/// Every content goes to a temporary file before the first is renamed, so a full disk changes none of the paths. A
/// link is followed, and a file keeps its permissions. A pipe or a device, such as `/dev/stdout`, is simply written to.
pub fn write_files(files: &[(PathBuf, impl AsRef<[u8]>)], overwrite: bool) -> Result<()> {
    let failed = |path: &Path, error: io::Error| Error::Input(format!("cannot write {}: {error}", path.display()));
    if let Some((path, _)) = files.iter().find(|(path, _)| !overwrite && path.is_file()) {
        return Err(Error::Input(format!("{} exists; pass --force to overwrite it", path.display())));
    }
    let drafts = files.iter().map(|(path, content)| draft(path, content.as_ref()).map_err(|error| failed(path, error)));
    for (draft, (path, content)) in drafts.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        let written = match draft {
            Some((draft, target)) if overwrite => draft.persist(target).map_err(io::Error::from),
            Some((draft, target)) => draft.persist_noclobber(target).map_err(io::Error::from),
            None => fs::write(path, content),
        };
        written.map_err(|error| failed(path, error))?;
    }
    Ok(())
}

/// A temporary file that holds `content`, and the path that it is to take. `None` for a pipe or a device.
fn draft(path: &Path, content: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let permissions = match path.metadata() {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => return Ok(None),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        old => old.ok().as_ref().map(Metadata::permissions),
    };
    // A loop of links has failed above. Unlike `canonicalize`, this also follows a link to a file that is yet to be.
    let mut target = std::path::absolute(path)?;
    while let Ok(next) = target.read_link() {
        target.pop();
        target.push(next);
    }
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // Opening it ourselves gives it the permissions of any new file, not the private ones of a temporary file.
    let (mut file, draft) = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?.into_parts();
    if let Some(permissions) = &permissions {
        file.set_permissions(permissions.clone())?;
    }
    file.write_all(content)?;
    // The old content must not go before the new is on the disk.
    if permissions.is_some() {
        file.sync_all()?;
    }
    Ok(Some((draft, target)))
}
