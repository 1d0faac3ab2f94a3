"""The figures, a file each: the settings of the controls -> the values to draw."""

from study.figures import (
    convexity,
    deviance_drop,
    deviance_gap,
    family_shapes,
    interaction,
    irls_steps,
    line_on_counts,
    link_functions,
    residual_plots,
)
from study.figures.model import Choice, Picture, Plot, Settings, Slider

PLOTS: dict[str, Plot] = {
    "line-on-counts": line_on_counts.PLOT,
    "family-shapes": family_shapes.PLOT,
    "link-functions": link_functions.PLOT,
    "interaction": interaction.PLOT,
    "irls-steps": irls_steps.PLOT,
    "deviance-gap": deviance_gap.PLOT,
    "deviance-drop": deviance_drop.PLOT,
    "residual-plots": residual_plots.PLOT,
    "convexity": convexity.PLOT,
}

__all__ = ["PLOTS", "Choice", "Picture", "Plot", "Settings", "Slider"]
