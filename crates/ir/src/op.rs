//! The table of primitive operations. Library functions that take a function or are lazy, such as `sum`, `map`
//! and `itertools`, are not here: they are written in Python and inlined.

/// How an operation is written in a game file.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    /// `module.function`, `.method` or, for the front end and the library alone, `_name`.
    pub path: &'static str,
    /// A name ends in `=` if it is optional and begins with `*` if it takes the rest. A parameter named `iterable`
    /// is always read to its end at once.
    params: &'static str,
}

impl Signature {
    pub fn name(self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or(self.path)
    }

    /// The names of the parameters. A method's first is its receiver.
    pub fn params(self) -> impl Iterator<Item = &'static str> {
        self.params.split_whitespace().map(|param| param.trim_matches(['*', '=']))
    }

    pub fn accepts(self, count: usize) -> bool {
        let required = self.params.split_whitespace().filter(|param| !param.contains(['*', '='])).count();
        count >= required && (count <= self.params().count() || self.params.contains('*'))
    }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident $path:literal $params:literal,)*) => {
        /// A primitive operation. Unless it says otherwise, it is the Python operator, function or method of that
        /// name, and fails where that raises.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op,)*];

            pub fn signature(self) -> Signature {
                match self {
                    $(Op::$op => Signature { path: $path, params: $params },)*
                }
            }
        }
    };
}

impl Op {
    pub fn named(path: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.signature().path == path)
    }

    /// Whether it can change its first operand, where that is a list, set, dict or cell. Reading an item of a
    /// `defaultdict` can too, and a function that is called can change anything.
    pub fn changes_its_receiver(self) -> bool {
        use Op::*;
        self != self.plain()
            || matches!(self, SetItem | DelItem | SetSlice | DelSlice | Sort | Reverse | Clear | StoreCell)
            || matches!(self, Append | AppendLeft | Extend | Insert | Pop | PopLeft | PopItem | Remove)
            || matches!(self, SetAdd | Discard | Update | Subtract | SetDefault)
    }

    /// The plain operator behind an augmented assignment, which is all that it does to immutable values.
    pub fn plain(self) -> Op {
        match self {
            Op::AddAssign => Op::Add,
            Op::SubAssign => Op::Sub,
            Op::MulAssign => Op::Mul,
            Op::AndAssign => Op::And,
            Op::OrAssign => Op::Or,
            Op::XorAssign => Op::Xor,
            other => other,
        }
    }
}

operations! {
    Add "operator.add" "a b",
    Sub "operator.sub" "a b",
    Mul "operator.mul" "a b",
    TrueDiv "operator.truediv" "a b",
    FloorDiv "operator.floordiv" "a b",
    Mod "operator.mod" "a b",
    /// An integer to a negative power fails, so the power of two integers is an integer.
    Pow "builtins.pow" "base exp mod=",
    Shl "operator.lshift" "a b",
    Shr "operator.rshift" "a b",
    And "operator.and_" "a b",
    Or "operator.or_" "a b",
    Xor "operator.xor" "a b",
    /// `a += b`: it changes a list or `Counter` in place, and is [`Op::Add`] otherwise. So for the next five.
    AddAssign "operator.iadd" "a b",
    SubAssign "operator.isub" "a b",
    MulAssign "operator.imul" "a b",
    AndAssign "operator.iand" "a b",
    OrAssign "operator.ior" "a b",
    XorAssign "operator.ixor" "a b",
    Neg "operator.neg" "a",
    Pos "operator.pos" "a",
    Invert "operator.invert" "a",
    Eq "operator.eq" "a b",
    Ne "operator.ne" "a b",
    Lt "operator.lt" "a b",
    Le "operator.le" "a b",
    Gt "operator.gt" "a b",
    Ge "operator.ge" "a b",
    Is "operator.is_" "a b",
    Not "operator.not_" "a",
    Bool "builtins.bool" "x=",

    Int "builtins.int" "x= base=",
    Float "builtins.float" "x=",
    Abs "builtins.abs" "x",
    Round "builtins.round" "number ndigits=",
    /// `min` of two or more arguments.
    Min "_min" "a *others",
    /// `max` of two or more arguments.
    Max "_max" "a *others",
    BitLength ".bit_length" "self",
    BitCount ".bit_count" "self",
    IsInteger ".is_integer" "self",
    Gcd "math.gcd" "*integers",
    Isqrt "math.isqrt" "n",
    Sqrt "math.sqrt" "x",
    Log "math.log" "x base=",
    Log2 "math.log2" "x",
    Log10 "math.log10" "x",
    Floor "math.floor" "x",
    Ceil "math.ceil" "x",
    Divisors "lastmove.divisors" "n",
    PrimeFactors "lastmove.prime_factors" "n",
    IsPrime "lastmove.is_prime" "n",

    /// The tuple of the arguments.
    Tuple "_tuple" "*items",
    /// A new list of the arguments.
    List "_list" "*items",
    /// The tuple with the items of a list that is never used again.
    Seal "_seal" "list",
    /// The tuple of exactly `count` items or, with `at_least`, of that many or more.
    Unpack "_unpack" "iterable count at_least",
    /// `END` is the split of nothing.
    Split "lastmove.split" "*parts",
    /// A move in a game for points. Without a position it ends the game.
    Gain "lastmove.gain" "points position=",
    Range "builtins.range" "start stop= step=",
    ToTuple "builtins.tuple" "iterable=",
    ToList "builtins.list" "iterable=",
    ToSet "builtins.set" "iterable=",
    ToFrozenSet "builtins.frozenset" "iterable=",
    Dict "builtins.dict" "iterable=",
    DefaultDict "collections.defaultdict" "factory= iterable=",
    Counter "collections.Counter" "iterable=",
    OrderedDict "collections.OrderedDict" "iterable=",
    /// The dict behind `@lru_cache`, for [`Op::Get`] and [`Op::SetItem`]. With a `maxsize` it forgets entries. Its keys
    /// are tuples of arguments or, with `bare`, the only argument.
    Cache "_cache" "maxsize typed bare",
    Deque "collections.deque" "iterable= maxlen=",
    Len "builtins.len" "x",
    GetItem "operator.getitem" "a b",
    SetItem "operator.setitem" "a b c",
    DelItem "operator.delitem" "a b",
    /// A bound that is left out is `None`. So for the next two.
    GetSlice "_slice" "a start stop step",
    SetSlice "_set_slice" "a start stop step iterable",
    DelSlice "_del_slice" "a start stop step",
    /// `sum(a[start:stop])`, for a tuple or list of integers that never changes. Only a table's loop has it.
    SliceSum "_slice_sum" "a start stop",
    /// `b in a`
    Contains "operator.contains" "a b",
    /// Sorts a list in place by the parallel list `keys`, or by its items if that is `None`.
    Sort "_sort" "list keys reverse",
    /// A key that is ordered by calling `compare` on the items.
    Ranked "_ranked" "compare item",
    Append ".append" "self item",
    AppendLeft ".appendleft" "self item",
    Extend ".extend" "self iterable",
    Insert ".insert" "self index item",
    Pop ".pop" "self key= default=",
    PopLeft ".popleft" "self",
    PopItem ".popitem" "self last=",
    /// The method of lists and sets, which mutates, or of `Tree`, which does not.
    Remove ".remove" "self item",
    Reverse ".reverse" "self",
    Clear ".clear" "self",
    Copy ".copy" "self",
    DeepCopy "copy.deepcopy" "x",
    Count ".count" "self item start= end=",
    Index ".index" "self item start= end=",
    SetAdd ".add" "self item",
    Discard ".discard" "self item",
    Update ".update" "self *iterable",
    Subtract ".subtract" "self iterable",
    Union ".union" "self *iterable",
    Intersection ".intersection" "self *iterable",
    Difference ".difference" "self *iterable",
    SymmetricDifference ".symmetric_difference" "self iterable",
    Get ".get" "self key default=",
    SetDefault ".setdefault" "self key default=",
    Keys ".keys" "self",
    Values ".values" "self",
    Items ".items" "self",

    Str "builtins.str" "x=",
    Repr "builtins.repr" "x",
    Format "builtins.format" "value spec=",
    Ord "builtins.ord" "c",
    Chr "builtins.chr" "i",
    Join ".join" "self iterable",
    SplitText ".split" "self sep= maxsplit=",
    RsplitText ".rsplit" "self sep= maxsplit=",
    Strip ".strip" "self chars=",
    Lstrip ".lstrip" "self chars=",
    Rstrip ".rstrip" "self chars=",
    Replace ".replace" "self old new count=",
    Find ".find" "self sub start= end=",
    Rfind ".rfind" "self sub start= end=",
    StartsWith ".startswith" "self prefix start= end=",
    EndsWith ".endswith" "self suffix start= end=",
    Lower ".lower" "self",
    Upper ".upper" "self",
    IsDigit ".isdigit" "self",
    IsAlpha ".isalpha" "self",
    IsSpace ".isspace" "self",
    IsLower ".islower" "self",
    IsUpper ".isupper" "self",

    Tree "lastmove.Tree" "iterable root=",
    Root "_root" "self",
    Nodes ".nodes" "self",
    Edges ".edges" "self",
    Leaves ".leaves" "self",
    Children ".children" "self v",
    Parent ".parent" "self v",
    Degree ".degree" "self v",
    Depth ".depth" "self v",
    Subtree ".subtree" "self v",

    /// A position as it is now, whatever later happens to the lists and sets in it.
    Freeze "_freeze" "position",
    /// The part with this name, such as `"wins"`, of the solution of a frozen position, or of the opening for `None`.
    Solve "_solve" "position part",

    Iter "builtins.iter" "x",
    /// The next item of an iterator, or [`crate::Const::Unbound`] at its end.
    Next "_next" "iterator",
    /// The closure again, now the same function as any other that has this `identity`.
    Named "_named" "closure identity",
    Apply "_apply" "function *arguments",
    /// Calls a function with the items of a tuple.
    Spread "_spread" "function arguments",
    /// `value`, unless that is [`crate::Const::Unbound`].
    Default "_default" "value default",
    IsInstance "builtins.isinstance" "x type",
    Type "builtins.type" "x",
    /// A box for a variable that a function captures.
    Cell "_cell" "",
    LoadCell "_load_cell" "cell name",
    StoreCell "_store_cell" "cell value",
    /// Fails with the message, and with advice if there is any.
    Fail "_fail" "message help=",
}
