//! The annotations that promise more than a type: `Graph`, `Permutation` and the like, and `With`, which adjusts them.

use lastmove_game::{Fault, Field, Graph, Kind, Place, Span, Structure, Structures, did_you_mean};
use ruff_python_ast::{Expr, ExprCall};

use crate::Result;

const OPTIONS: [&str; 7] = ["nodes", "first", "directed", "acyclic", "connected", "loops", "repeats"];

/// A structure as one annotation states it, before it is tied to the other fields.
pub struct Promise {
    pub place: Place,
    pub span: Span,
    pub structure: Structure,
    /// What `With(nodes=...)` says.
    nodes: Option<String>,
}

impl Promise {
    /// What the name of a type promises, if it is one of lastmove's structures.
    pub fn of(name: &str, place: &Place, span: Span) -> Option<Self> {
        let graph = Graph { first: 1, ..Graph::default() };
        let structure = match name {
            "Graph" => Structure::Graph(graph),
            "Digraph" => Structure::Graph(Graph { directed: true, ..graph }),
            "Dag" => Structure::Graph(Graph { directed: true, acyclic: true, ..graph }),
            "TreeEdges" => Structure::Graph(Graph { tree: true, ..graph }),
            "Vertex" => Structure::Vertex { graph, edges: 0 },
            "Permutation" => Structure::Permutation { first: 1 },
            "Distinct" => Structure::Distinct,
            _ => return None,
        };
        Some(Self { place: place.clone(), span, structure, nodes: None })
    }

    /// The type of its values, given the type in its brackets. The error is the cause.
    pub fn kind(&self, item: Option<Kind>) -> std::result::Result<Kind, &'static str> {
        let item = match (self.structure, item) {
            (Structure::Vertex { .. }, None) => return Ok(Kind::Int),
            (Structure::Vertex { .. } | Structure::Permutation { .. }, Some(_)) => {
                return Err("this type takes nothing in brackets");
            }
            _ if !self.place.path.is_empty() => {
                return Err("a graph, `Permutation` or `Distinct` can only be a whole field");
            }
            (Structure::Graph(_), None) => Kind::Record(vec![Kind::Int; 2]),
            (Structure::Graph(_), Some(Kind::Record(parts))) if parts.starts_with(&[Kind::Int, Kind::Int]) => {
                Kind::Record(parts)
            }
            (Structure::Graph(_), Some(_)) => {
                return Err("an edge begins with its two ends, as in `Graph[tuple[int, int, int]]`");
            }
            (_, item) => item.unwrap_or(Kind::Int),
        };
        Ok(Kind::Sequence(Box::new(item)))
    }

    /// Applies a call of `With`. The error is the cause.
    pub fn adjust(&mut self, with: &ExprCall) -> std::result::Result<(), String> {
        if !with.arguments.args.is_empty() {
            return Err("`With` takes only named options, as in `With(first=0)`".into());
        }
        for keyword in &with.arguments.keywords {
            let (option, value) = (keyword.arg.as_ref().map_or("**", |name| name.as_str()), &keyword.value);
            let flag = || {
                let literal = value.as_boolean_literal_expr();
                literal.map(|literal| literal.value).ok_or(format!("`{option}` must be written as True or False"))
            };
            match (option, &mut self.structure) {
                ("first", Structure::Graph(Graph { first, .. }) | Structure::Permutation { first }) => {
                    *first = first_node(value).ok_or("`first` must be written as 0 or 1")?;
                }
                ("nodes", Structure::Graph(_)) => {
                    let text =
                        value.as_string_literal_expr().ok_or(r#"`nodes` is a string such as "n" or "len(a)""#)?;
                    self.nodes = Some(text.value.to_str().split_whitespace().collect());
                }
                ("directed", Structure::Graph(graph)) => graph.directed = flag()?,
                ("acyclic", Structure::Graph(graph)) => graph.acyclic = flag()?,
                ("connected", Structure::Graph(graph)) => graph.connected = flag()?,
                ("loops", Structure::Graph(graph)) => graph.loops = flag()?,
                ("repeats", Structure::Graph(graph)) => graph.repeats = flag()?,
                _ if OPTIONS.contains(&option) => return Err(format!("`{option}` does not apply to this type")),
                _ => {
                    let advice = did_you_mean(option, OPTIONS).unwrap_or(format!("there are {}", OPTIONS.join(", ")));
                    return Err(format!("`With` has no option `{option}`; {advice}"));
                }
            }
        }
        match self.structure {
            Structure::Graph(graph) if graph.loops && (graph.acyclic || graph.tree) => {
                Err("a graph with no cycle has no `loops`".into())
            }
            Structure::Graph(graph) if graph.repeats && graph.is_forest() => {
                Err("a tree or forest has no `repeats`".into())
            }
            _ => Ok(()),
        }
    }

    /// The field that counts the nodes of its graph: the one that `nodes` names, or else `n`.
    fn count(&self, graph: Graph, fields: &[Field]) -> Result<Option<usize>> {
        let counts = |text: &str, field: &Field| match field.kind {
            Kind::Int => text == field.name,
            _ => field.kind.has_length() && text == format!("len({})", field.name),
        };
        let text = self.nodes.as_deref().unwrap_or("n");
        let count = fields.iter().position(|field| counts(text, field)).filter(|&count| count != self.place.field);
        if count.is_some() || graph.tree && self.nodes.is_none() {
            return Ok(count);
        }
        let name = &fields[self.place.field].name;
        let fault = Fault::new(self.span, format!("no field gives `{text}`, the number of nodes of `{name}`"));
        Err(fault.help(r#"add a field `n`, or name another, as in `Annotated[Graph, With(nodes="len(a)")]`"#).into())
    }
}

fn first_node(value: &Expr) -> Option<i64> {
    value.as_number_literal_expr()?.value.as_int()?.as_i64().filter(|first| (0..=1).contains(first))
}

/// Ties each graph to the field that counts its nodes, and each `Vertex` to the first graph.
pub fn tie(promises: Vec<Promise>, fields: &[Field]) -> Result<Structures> {
    let (vertices, others): (Vec<_>, Vec<_>) =
        promises.into_iter().partition(|promise| matches!(promise.structure, Structure::Vertex { .. }));
    let mut structures = Structures::default();
    for promise in &others {
        let structure = match promise.structure {
            Structure::Graph(graph) => Structure::Graph(Graph { count: promise.count(graph, fields)?, ..graph }),
            other => other,
        };
        structures.0.push((promise.place.clone(), structure));
    }
    for (edges, graph) in structures.graphs() {
        if graph.count.is_some_and(|count| structures.graph(count).is_some()) {
            let cause = format!("the edges of another graph cannot count the nodes of `{}`", fields[edges].name);
            return Err(Fault::new(Span::default(), cause).into());
        }
    }
    let first_graph = structures.graphs().next();
    for Promise { place, span, .. } in vertices {
        let (edges, graph) = first_graph.ok_or_else(|| Fault::new(span, "a `Vertex` needs a field that is a graph"))?;
        structures.0.push((place, Structure::Vertex { graph, edges }));
    }
    Ok(structures)
}
