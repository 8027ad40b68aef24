//! What the module asks of its host, besides the time.

// SAFETY: `web/src/module.js` gives functions of these types, and they only read.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn write(start: *const u8, length: usize);
    /// Whether the request has been stopped. The host may wait for that, for so many milliseconds.
    pub safe fn is_stopped(patience: u32) -> bool;
}

pub fn send(text: &str) {
    write(text.as_ptr(), text.len());
}
