//! What each operation can return, given what its operands can be.

use lastmove_ir::Op;
use lastmove_runtime::Tag;

use crate::inference::Precision;
use crate::types::{Tags, Type};

/// The type of an operation's result.
pub fn result(op: Op, operands: &[Type], precision: Precision) -> Type {
    use Op::*;

    use crate::types::Type;
    let when = |condition: bool, result: Type| if condition { result } else { Type::NEVER };
    let integer = Type::from(Tag::Int) | when(precision == Precision::Exact, Tag::Big.into());
    let (a, b) = (operands.first().copied().unwrap_or_default(), operands.get(1).copied().unwrap_or_default());
    let floats = operands.iter().any(|x| x.may_be(Tag::Float) && (precision == Precision::Exact || !x.is_unknown()));
    let all = |tags: Tags| operands.iter().all(|operand| operand.may_be(tags));
    let number = when(all(Tags::INTEGER), integer) | when(floats && all(Tags::NUMBER), Tag::Float.into());
    let tables = when(all(Tags::TABLE), a.only(Tags::TABLE));
    let in_place = when(op != op.plain(), a.only(Tag::List));
    match op.plain() {
        Add => number | tables | in_place | (a | b).only(a.only(b.tags()).only(Tags::SEQUENCE).tags()),
        Mul => {
            number
                | when(b.may_be(Tags::INTEGER), a.only(Tags::SEQUENCE))
                | when(a.may_be(Tags::INTEGER), b.only(Tags::SEQUENCE))
        }
        And | Or | Xor => number | tables | when(all(Tag::Bool.into()), Tag::Bool.into()),
        Sub | Neg | Pos => number | tables,
        Mod if a.is_unknown() && precision == Precision::Word => number,
        Mod => number | a.only(Tag::Str),
        FloorDiv | Shl | Shr | Invert | Abs => number,
        Pow => integer | when(floats, Tag::Float.into()),
        Round => integer | when(operands.len() > 1 && floats, Tag::Float.into()),
        Int | Gcd | Isqrt | Floor | Ceil => integer,
        TrueDiv | Float | Sqrt | Log | Log2 | Log10 => Tag::Float.into(),
        Min | Max => operands.iter().copied().collect(),
        BitLength | BitCount | Len | Count | Index | Ord | Find | Rfind | Degree | Depth => Tag::Int.into(),
        Eq | Ne | Lt | Le | Gt | Ge | Is | Not | Bool | IsInteger | IsPrime | Contains | StartsWith | EndsWith
        | IsDigit | IsAlpha | IsSpace | IsLower | IsUpper | IsInstance => Tag::Bool.into(),
        Tuple => Type::tuple(operands.iter().copied().collect()),
        Seal | Unpack | ToTuple => Type::tuple(a.item()),
        GetItem => a.item(),
        GetSlice => a.only(Tags::SEQUENCE | Tag::Range),
        Copy => a.only(Tags::TABLE | Tag::List),
        Union | Intersection | Difference | SymmetricDifference => a.only(Tags::TABLE),
        Remove => a.only(Tag::Tree) | when(!a.must_be(Tag::Tree), Tag::None.into()),
        List | ToList | Deque | Divisors | PrimeFactors | Values | Items | SplitText | RsplitText | Nodes | Edges
        | Leaves | Children => Tag::List.into(),
        Str | Repr | Format | Chr | Join | Strip | Lstrip | Rstrip | Replace | Lower | Upper => Tag::Str.into(),
        SetItem | DelItem | SetSlice | DelSlice | Sort | Append | AppendLeft | Extend | Insert | Reverse | Clear
        | SetAdd | Discard | Update | Subtract | StoreCell => Tag::None.into(),
        Split => Tag::Split.into(),
        Range => Tag::Range.into(),
        ToSet => Tag::Set.into(),
        ToFrozenSet | Keys => Tag::FrozenSet.into(),
        Dict | DefaultDict | Counter => Tag::Dict.into(),
        Tree | Subtree => Tag::Tree.into(),
        Iter => Tag::Iterator.into(),
        Op::Type => Tag::Op.into(),
        Cell => Tag::Cell.into(),
        Next => Type::ANY | Tag::Unbound,
        Get => operands.iter().copied().collect::<Type>() | Type::ANY,
        Default => a.without(Tag::Unbound) | b,
        Fail => Type::NEVER,
        _ => Type::ANY,
    }
}
