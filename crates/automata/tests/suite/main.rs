mod learning;
mod random_formulas;
mod theorems;
mod words;
