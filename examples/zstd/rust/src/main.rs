//! Compresses and decompresses files: `squeeze (pack|unpack|stream-pack|stream-unpack) FROM TO`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Write};

use zstd::{CompressionParameter, Compressor, Decompressor, EndDirective};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let [_, command, from, to] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: squeeze COMMAND FROM TO".into());
    };
    match command.as_str() {
        "pack" => Ok(fs::write(to, pack(&fs::read(from)?)?)?),
        "unpack" => Ok(fs::write(to, unpack(&fs::read(from)?)?)?),
        "stream-pack" => stream_pack(BufReader::new(File::open(from)?), File::create(to)?),
        "stream-unpack" => stream_unpack(BufReader::new(File::open(from)?), File::create(to)?),
        _ => Err(format!("there is no command {command}").into()),
    }
}

fn pack(data: &[u8]) -> Result<Vec<u8>> {
    let mut packed = vec![0; zstd::compress_bound(data.len())?];
    let size = zstd::compress(&mut packed, data, 3)?;
    packed.truncate(size);
    Ok(packed)
}

/// Needs a frame that states its size, as one that was packed in one shot does.
fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let size = zstd::get_frame_content_size(packed)?.ok_or("the frame does not state its size")?;
    let mut data = vec![0; size.try_into()?];
    zstd::decompress(&mut data, packed)?;
    Ok(data)
}

// The buffers pass to C without a copy, and each call advances their cursors.
fn stream_pack(mut from: impl BufRead, mut to: impl Write) -> Result<()> {
    let compressor = Compressor::create_c_ctx()?;
    compressor.set_parameter(CompressionParameter::ChecksumFlag, 1)?;
    let mut output = Cursor::new(vec![0; zstd::c_stream_out_size()]);
    loop {
        let mut input = Cursor::new(from.fill_buf()?);
        let directive = match input.get_ref() {
            [] => EndDirective::End,
            _ => EndDirective::Continue,
        };
        let unwritten = compressor.compress_stream2(&mut output, &mut input, directive)?;
        let read = input.position() as usize;
        from.consume(read);
        drain(&mut output, &mut to)?;
        if directive == EndDirective::End && unwritten == 0 {
            return Ok(());
        }
    }
}

fn stream_unpack(mut from: impl BufRead, mut to: impl Write) -> Result<()> {
    let decompressor = Decompressor::create_d_ctx()?;
    let mut output = Cursor::new(vec![0; zstd::d_stream_out_size()]);
    let mut wanted = 0;
    // zstd leaves a frame's last byte unread until it has written all of the frame.
    while !from.fill_buf()?.is_empty() {
        let mut input = Cursor::new(from.fill_buf()?);
        wanted = decompressor.decompress_stream(&mut output, &mut input)?;
        let read = input.position() as usize;
        from.consume(read);
        drain(&mut output, &mut to)?;
    }
    match wanted {
        0 => Ok(()),
        _ => Err("the file ends in the middle of a frame".into()),
    }
}

fn drain(output: &mut Cursor<Vec<u8>>, to: &mut impl Write) -> Result<()> {
    to.write_all(&output.get_ref()[..output.position() as usize])?;
    output.set_position(0);
    Ok(())
}
