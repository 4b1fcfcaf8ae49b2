//! The machine code of one entry and of the functions that it reaches.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Signature, StackSlotData, StackSlotKind};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleError, default_libcall_names};
use lastmove_game::{Budget, Error, Fault, Limit, Result, Span};
use lastmove_ir::{Entry, Expr, FunctionId, Interval, Precision, Stmt, Types, Use, walk};
use lastmove_runtime::{Code, Constants, FRAME_START, Routine};

use crate::Compiled;
use crate::emitter::{Emitter, Role, State};
use crate::table::Shape;

/// An entry with more statements than this is not optimised, which would take too long.
const LARGE: usize = 20_000;

/// What an entry is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Call,
    /// For `moves` alone: see [`crate::table`].
    Table(Shape),
}

pub struct EntryCode {
    pub code: Code,
    /// The code points into all of these.
    _module: Owned,
    _constants: Mutex<Constants>,
    _routines: Box<[OnceLock<Routine>]>,
}

/// Dropping a `JITModule` leaks its code, so this frees it.
struct Owned(Mutex<Option<JITModule>>);

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: `free_memory` needs no function of the module to be running or to be called later. Every
            // machine that has a pointer to one also holds the `Compiled` that owns this.
            unsafe { module.free_memory() };
        }
    }
}

fn failed(error: ModuleError) -> Error {
    match error {
        ModuleError::Allocation { .. } => Limit::Memory.into(),
        _ => Fault::new(Span::default(), format!("cannot generate machine code: {error:?}")).into(),
    }
}

/// A signature in the platform's C convention that takes this many words and returns a status.
fn signature(module: &JITModule, words: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(I64); words];
    signature.returns = vec![AbiParam::new(I32)];
    signature
}

impl EntryCode {
    pub fn compile(
        compiled: &Compiled,
        entry: Entry,
        precision: Precision,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<Self> {
        let program = compiled.program();
        let is_small = matches!(purpose, Purpose::Table(Shape { is_small: true, .. }));
        let integers = if is_small { Interval::new(0, i32::MAX) } else { Interval::WORD };
        let bets = (precision == Precision::Word).then(|| compiled.types().betting(program, entry, integers));
        let types = bets.as_ref().unwrap_or(compiled.types());
        let statements = program.statements(entry);
        let is_quick = entry == Entry::Module && program.temps < 16 || statements.len() > LARGE;
        let flags = [
            ("opt_level", if is_quick { "none" } else { "speed" }),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failed)?;
        let mut owned = Owned(Mutex::new(None));
        let module = owned.0.get_mut().unwrap_or_else(PoisonError::into_inner).insert(JITModule::new(builder));
        let functions = program.reachable(program.entries[&entry]);
        let declare =
            |&id: &FunctionId| Ok((id, module.declare_anonymous_function(&signature(module, 2)).map_err(failed)?));
        let ids: HashMap<_, _> = functions.iter().map(declare).collect::<Result<_>>()?;
        let mut roles = HashMap::from([(functions[0], Role::Entry)]);
        for stmt in statements {
            if let Stmt::Let(_, Expr::Function(how, callee, _), _) = stmt {
                roles.insert(*callee, if *how == Use::Generator { Role::Generator } else { Role::Helper });
            }
        }

        let routines: Box<[_]> = program.functions.iter().map(|_| OnceLock::new()).collect();
        let constants = Constants::new(budget);
        let mut unit = Unit { module, compiled, types, entry, precision, purpose, ids, routines: &routines, constants };
        let frames = functions.iter().map(|id| unit.define(*id, roles[id], budget)).collect::<Result<Vec<_>>>()?;
        let Unit { module, ids, constants, .. } = unit;
        module.finalize_definitions().map_err(failed)?;
        // SAFETY: each function was declared with the signature of `Code` in the platform's C convention, and is
        // finalised. Pointers are 64 bits wide on every platform that Cranelift compiles for.
        let code = |id| unsafe { std::mem::transmute::<*const u8, Code>(module.get_finalized_function(ids[id])) };
        for (id, slots) in functions.iter().zip(frames) {
            routines[id.index()].get_or_init(|| Routine {
                code: code(id),
                arity: program.functions[id.index()].arity,
                slots,
            });
        }
        Ok(Self { code: code(&functions[0]), _module: owned, _constants: Mutex::new(constants), _routines: routines })
    }
}

struct Unit<'a> {
    module: &'a mut JITModule,
    compiled: &'a Compiled,
    types: &'a Types,
    entry: Entry,
    precision: Precision,
    purpose: Purpose,
    ids: HashMap<FunctionId, FuncId>,
    routines: &'a [OnceLock<Routine>],
    constants: Constants,
}

impl Unit<'_> {
    /// Compiles one function, and gives the number of slots that it needs as a generator.
    fn define(&mut self, id: FunctionId, role: Role, budget: &Budget) -> Result<usize> {
        let program = self.compiled.program();
        let function = &program.functions[id.index()];
        let (mut context, mut scratch_space) = (self.module.make_context(), FunctionBuilderContext::new());
        context.func.signature = signature(self.module, 2);
        let mut callees = HashMap::new();
        walk(&function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Function(Use::Call, callee, _), _) = stmt {
                callees.entry(*callee).or_insert_with(|| {
                    let callee = self.module.declare_func_in_func(self.ids[callee], &mut context.func);
                    // Functions are mapped one by one, at any distance. A near call reaches only 2 GiB on x86-64 and
                    // 128 MiB on ARM, so each call takes the whole address.
                    context.func.dfg.ext_funcs[callee].colocated = false;
                    callee
                });
            }
        });
        let mut b = FunctionBuilder::new(&mut context.func, &mut scratch_space);
        let (start, failure) = (b.create_block(), b.create_block());
        b.append_block_params_for_function_params(start);
        b.append_block_param(failure, I32);
        b.append_block_param(failure, I64);
        b.set_cold_block(failure);
        let mut emitter = Emitter {
            context: b.block_params(start)[0],
            slots: b.block_params(start)[1],
            native_signature: b.import_signature(signature(self.module, 4)),
            scratch: b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3)),
            b,
            program,
            constants: &mut self.constants,
            routines: self.routines,
            callees,
            types: self.types,
            is_checked: self.compiled.is_checked,
            precision: self.precision,
            role,
            failure,
            budget,
            memory: budget.reservation(),
            state: State::default(),
        };
        emitter.enter(start);
        let mut table = None;
        if (role, self.entry) == (Role::Entry, Entry::Moves) {
            emitter.defer_moves(function);
            match self.purpose {
                Purpose::Call => emitter.begin_moves(self.compiled.splits()),
                Purpose::Table(shape) => table = Some((shape, self.compiled.splits())),
            }
        }
        emitter.function(function, table)?;
        let slots = FRAME_START + function.params.len().max(emitter.state.most_live.div_ceil(2));
        emitter.b.seal_all_blocks();
        emitter.b.finalize(self.module.target_config());
        self.module.define_function(self.ids[&id], &mut context).map_err(failed)?;
        Ok(slots)
    }
}
