//! Turns an error or a panic into a text that C can ask for.

use std::{
    cell::RefCell,
    error::Error,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

pub type Refusal = Box<dyn Error>;

thread_local!(static LAST: RefCell<CString> = RefCell::default());

/// What `call` gives, unless it is refused or panics.
pub fn guarded<T>(call: impl FnOnce() -> Result<T, Refusal>) -> Option<T> {
    let cause = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(result)) => return Some(result),
        Ok(Err(refusal)) => refusal.to_string(),
        Err(_) => "Tilefish has a fault, which it has written to stderr".into(),
    };
    // A thread that is ending has nowhere to keep the text.
    LAST.try_with(|last| last.replace(CString::new(cause).unwrap_or_default()))
        .ok();
    None
}

pub fn last_refusal() -> *const c_char {
    LAST.try_with(|last| last.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_refusal() {
    assert_eq!(guarded::<()>(|| panic!("on purpose")), None);
    LAST.with_borrow(|last| assert!(last.to_string_lossy().contains("has a fault")));
}
