site_name: mlbasics
site_description: Classical machine learning, with every equation beside the code that runs it

# No web fonts and no repo_url: either would make the site call another host.
theme:
  name: material
  font: false
  icon:
    logo: material/function-variant
  favicon: assets/icon.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.prune
    - navigation.tabs
    - search.highlight
    - toc.integrate
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra_css: [assets/book.css]
extra_javascript: [assets/book.js]

hooks: [docs/_tools/hook.py]
watch: [mlbasics]
exclude_docs: |
  /_tools/
  __pycache__/
not_in_nav: /checks/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - autorefs:
      link_titles: false
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            inherited_members: false
            members_order: source
            merge_init_into_class: true
            show_root_heading: true
            show_symbol_type_heading: true
            docstring_section_style: list

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - smarty
  - toc:
      permalink: true
      toc_depth: 3
  - pymdownx.blocks.admonition:
      types: [exercise, note, tip, warning]
  - pymdownx.blocks.details:
      types: [solution]
  - pymdownx.blocks.html
  - pymdownx.blocks.tab:
      alternate_style: true
  - pymdownx.highlight
  - pymdownx.superfences

nav:
  - Home: index.md
  - Book:
      - 1. Learning from examples:
          - learning/risk.md
          - learning/overfitting.md
          - learning/scaling.md
      - 2. Metric classifiers:
          - metric/classifier.md
          - metric/knn.md
          - metric/loo.md
          - metric/variants.md
          - metric/parzen.md
          - metric/variable-parzen.md
          - metric/potentials.md
          - metric/margins.md
          - metric/prototypes.md
      - 3. Linear classifiers:
          - linear/classifier.md
          - linear/losses.md
          - linear/gradient-descent.md
          - linear/many-classes.md
          - linear/penalties.md
          - linear/sgd.md
          - linear/presentation.md
          - linear/shaking.md
          - linear/defaults.md
      - 4. Compositions and boosting:
          - boosting/composition.md
          - boosting/trees.md
          - boosting/gradient.md
          - boosting/line-search.md
          - boosting/algorithm.md
          - boosting/regression.md
          - boosting/variants.md
      - 5. Random rotations:
          - rotations/verdicts.md
          - rotations/uniform.md
          - rotations/boosting.md
          - rotations/experiment.md
          - rotations/chosen.md
          - rotations/real-data.md
      - 6. From file to accuracy:
          - case-study/preparing.md
          - case-study/selecting.md
          - case-study/tuning.md
          - case-study/comparing.md
          - case-study/leaks.md
      - 7. Making NumPy fast:
          - fast/search.md
          - fast/few-features.md
          - fast/trees.md
      - 8. Projects:
          - projects/index.md
          - projects/nadaraya-watson.md
          - projects/adam.md
          - projects/gini.md
          - projects/bagging.md
          - projects/adaboost.md
          - projects/auc.md
  - Manual:
      - manual/getting-started.md
      - manual/notation.md
      - manual/compare.md
      - manual/tables.md
      - manual/rotations.md
      - manual/check.md
      - manual/check-tasks.md
      - manual/check-grading.md
      - manual/extending.md
      - manual/benchmarks.md
      - manual/errata.md
      - manual/bibliography.md
      - manual/contributing.md
      - manual/changelog.md
  - Equations: manual/equations.md
  - API:
      - manual/api.md
      - manual/api/core.md
      - manual/api/metric.md
      - manual/api/linear.md
      - manual/api/boosting.md
      - manual/api/fast.md
      - manual/api/data.md
      - manual/api/studies.md
      - manual/api/plots.md
      - manual/api/oracle.md
