use archive_entry::{Entry, EntryLinkresolver};

fn main() -> archive_entry::Result<()> {
    let entry = Entry::new()?;
    assert_eq!(entry.pathname(), None);
    entry.set_pathname_utf8(&String::from("first"))?;
    let first = entry.pathname();
    entry.copy_pathname("a second and much longer name, which moves the string")?;
    entry.copy_mac_metadata(&[1, 0, 2]);
    assert_eq!(first.as_deref(), Some("first"));
    let copy = entry.clone_()?;
    assert_eq!(copy.mac_metadata(), Some(vec![1, 0, 2]));
    assert_eq!(copy.pathname(), entry.pathname());
    drop(EntryLinkresolver::new()?);
    Ok(())
}
