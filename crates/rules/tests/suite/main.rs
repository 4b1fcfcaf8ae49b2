mod cpython;
mod faults;
mod limits;
mod machine;
mod passes;
mod scripts;
mod types;
