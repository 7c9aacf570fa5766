use zstd::{CCtx, CDict, DCtx, DDict};

fn main() -> zstd::Result<()> {
    let text = b"to be or not to be, that is the question ".repeat(50);
    let (packing, unpacking) = {
        let words = b"to be or not to be".repeat(4);
        (
            CDict::create_c_dict(&words, 3)?,
            DDict::create_d_dict(&words)?,
        )
    };
    let (mut packed, mut unpacked) = (vec![0; 4096], vec![0; 4096]);
    let size = CCtx::create_c_ctx()?.compress_using_c_dict(&mut packed, &text, &packing)?;
    let size = DCtx::create_d_ctx()?.decompress_using_d_dict(
        &mut unpacked,
        &packed[..size],
        &unpacking,
    )?;
    assert_eq!(unpacked[..size], text);
    let error = zstd::decompress(&mut unpacked, b"no frame at all").unwrap_err();
    assert_eq!(error.message(), "Unknown frame descriptor");
    Ok(())
}
