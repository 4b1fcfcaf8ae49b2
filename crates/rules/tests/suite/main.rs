mod cpython;
mod faults;
mod limits;
mod machine;
mod passes;
mod types;
