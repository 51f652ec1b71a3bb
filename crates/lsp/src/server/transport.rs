//! Messages on a stream: headers, an empty line, then as many bytes of JSON as `Content-Length` says.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;
use shadewright::source::limits;

const LENGTH_HEADER: &str = "content-length:";

/// The next message's body; `None` at the end of the stream.
///
/// Text that is no header is skipped, so after a wrong length the stream is picked up again at a later message.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut line, mut length, most) = (Vec::new(), None, limits::editor::MESSAGE_BYTES.most as u64);
    loop {
        line.clear();
        if input.by_ref().take(most).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = text.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok().filter(|&length: &u64| length <= most);
        } else if let Some(length) = length.filter(|_| text.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

pub fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
