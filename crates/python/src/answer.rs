//! Whether a file's `answer` is one for lastmove to call.
//!
//! The name is a common one, and a function that has it for another reason may hold any Python at all. So it is read
//! only in a file that uses lastmove's `solve`.

/// The attributes of what `solve` returns.
pub const SOLUTION_PARTS: [&str; 5] = ["wins", "outcome", "grundy", "score", "remoteness"];

pub const PASSED_OVER: &str = "`answer` is not used, since it does not call lastmove's `solve`";
