"""The generated signatures, against the rules of the vendor's guide to single-operator calls."""

import re
from dataclasses import replace

import pytest

from asctwin.operator_testing.definition import Attribute, Definition, Parameter
from asctwin.toolkit.entries import entry_files

FLOAT, INT64 = 0, 9


def tensor(name, **changes):
    plain = Parameter(name, False, False, [FLOAT], False, "", "", False, False, None)
    return replace(plain, **changes)


def signatures(inputs, outputs, attributes=()):
    files = entry_files(Definition("MyOp", inputs, outputs, list(attributes), {}), "")
    found = re.findall(r"(\w+)GetWorkspaceSize\((.*?),\s+uint64_t", files["aclnn_my_op.h"], re.S)
    return {name: " ".join(re.sub(r"/\*|\*/", "", text).split()) for name, text in found}


def test_attributes_stand_between_inputs_and_outputs():
    inputs = [tensor("x"), tensor("max_value", is_optional=True), tensor("rest", is_list=True)]
    attributes = [Attribute("slope", "float", True, 1.0), Attribute("axes", "list_int", True, None)]
    assert signatures(inputs, [tensor("y")], attributes) == {
        "aclnnMyOp": "const aclTensor* x, const aclTensor* maxValueOptional, "
        "const aclTensorList* rest, double slope, const aclIntArray* axesOptional, "
        "const aclTensor* yOut"
    }


def test_an_output_with_an_inputs_name_is_that_input():
    assert signatures([tensor("x")], [tensor("x")]) == {"aclnnMyOp": "aclTensor* xRef"}


def test_a_value_that_the_host_reads_has_two_forms():
    inputs = [tensor("x"), tensor("sizes", form="array", type_codes=[INT64])]
    assert signatures(inputs, [tensor("x")]) == {
        "aclnnMyOp": "aclTensor* xRef, const aclIntArray* sizes",
        "aclnnMyOpTensor": "aclTensor* xRef, const aclTensor* sizes",
    }


def test_a_later_version_keeps_the_earlier_one():
    inputs = [tensor("x"), tensor("gain", form="scalar", is_optional=True, version=1)]
    assert signatures(inputs, [tensor("x")], [Attribute("mode", "int", True, 0, 2)]) == {
        "aclnnMyOp": "aclTensor* xRef",
        "aclnnMyOpV1": "aclTensor* xRef, const aclScalar* gainOptional",
        "aclnnMyOpV2": "aclTensor* xRef, const aclScalar* gainOptional, int64_t mode",
    }


def test_a_list_of_lists_has_no_c_type():
    with pytest.raises(ValueError, match="no type for its attribute pads"):
        signatures([tensor("x")], [tensor("y")], [Attribute("pads", "list_list_int", False, None)])
