from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Relation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RELATION_UNSPECIFIED: _ClassVar[Relation]
    RELATION_IDENTICAL: _ClassVar[Relation]
    RELATION_DUPLICATE: _ClassVar[Relation]
    RELATION_VARIANT: _ClassVar[Relation]
    RELATION_RELATED: _ClassVar[Relation]
    RELATION_UNRELATED: _ClassVar[Relation]

class DifferenceKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIFFERENCE_KIND_UNSPECIFIED: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_RECALL_PERIOD: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_QUANTITY: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_POLARITY: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_SUBJECT: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_MEASURE: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_QUALIFIER: _ClassVar[DifferenceKind]
    DIFFERENCE_KIND_RESPONSE_SCALE: _ClassVar[DifferenceKind]
RELATION_UNSPECIFIED: Relation
RELATION_IDENTICAL: Relation
RELATION_DUPLICATE: Relation
RELATION_VARIANT: Relation
RELATION_RELATED: Relation
RELATION_UNRELATED: Relation
DIFFERENCE_KIND_UNSPECIFIED: DifferenceKind
DIFFERENCE_KIND_RECALL_PERIOD: DifferenceKind
DIFFERENCE_KIND_QUANTITY: DifferenceKind
DIFFERENCE_KIND_POLARITY: DifferenceKind
DIFFERENCE_KIND_SUBJECT: DifferenceKind
DIFFERENCE_KIND_MEASURE: DifferenceKind
DIFFERENCE_KIND_QUALIFIER: DifferenceKind
DIFFERENCE_KIND_RESPONSE_SCALE: DifferenceKind

class Difference(_message.Message):
    __slots__ = ("kind", "draft", "match", "phrase", "approximate", "recode")
    class RecodeEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    KIND_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    PHRASE_FIELD_NUMBER: _ClassVar[int]
    APPROXIMATE_FIELD_NUMBER: _ClassVar[int]
    RECODE_FIELD_NUMBER: _ClassVar[int]
    kind: DifferenceKind
    draft: Side
    match: Side
    phrase: str
    approximate: bool
    recode: _containers.ScalarMap[str, str]
    def __init__(self, kind: _Optional[_Union[DifferenceKind, str]] = ..., draft: _Optional[_Union[Side, _Mapping]] = ..., match: _Optional[_Union[Side, _Mapping]] = ..., phrase: _Optional[str] = ..., approximate: _Optional[bool] = ..., recode: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Side(_message.Message):
    __slots__ = ("value", "spans")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    value: str
    spans: _containers.RepeatedCompositeFieldContainer[Span]
    def __init__(self, value: _Optional[str] = ..., spans: _Optional[_Iterable[_Union[Span, _Mapping]]] = ...) -> None: ...

class Span(_message.Message):
    __slots__ = ("field", "start", "end")
    FIELD_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    field: str
    start: int
    end: int
    def __init__(self, field: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...
