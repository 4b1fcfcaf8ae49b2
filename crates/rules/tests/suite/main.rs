mod cpython;
mod faults;
mod forms;
mod limits;
mod machine;
mod passes;
mod scripts;
mod types;
