import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.tree.JCTree;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/** Prints what javac takes each name to mean, in the form that compiled.py reads. Paths come on stdin. */
public class Uses extends TreePathScanner<Void, Void> {
    static final Map<Element, String> declared = new HashMap<>();
    static final List<Map.Entry<String, Element>> used = new ArrayList<>();
    static final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
    static Trees trees;

    final CompilationUnitTree unit;
    final String text;

    Uses(CompilationUnitTree unit) throws IOException {
        this.unit = unit;
        this.text = unit.getSourceFile().getCharContent(true).toString();
    }

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var paths = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
        var task = (JavacTask) compiler.getTask(
            null, files, diagnostic -> {}, options, null, files.getJavaFileObjectsFromStrings(paths));
        trees = Trees.instance(task);
        var units = task.parse();
        task.analyze();
        for (var unit : units) new Uses(unit).scan(unit, null);
        for (var use : used) {
            String target = declared.get(use.getValue());
            if (target != null) out.println("use\t" + use.getKey() + "\t" + target);
        }
        out.flush();
    }

    String place(long offset) {
        long line = unit.getLineMap().getLineNumber(offset);
        int column = text.codePointCount((int) unit.getLineMap().getStartPosition(line), (int) offset) + 1;
        return unit.getSourceFile().getName() + "\t" + line + "\t" + column;
    }

    long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    void declare(Tree tree, Name name, int from) {
        var written = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
        Element element = trees.getElement(getCurrentPath());
        if (element == null || name.isEmpty() || end(tree) < 0 || !written.find(from)) return;
        declared.put(element, place(written.start()));
        out.println("symbol\t" + place(written.start()) + "\t" + name);
    }

    /** The name that `tree` ends in means the element of the tree that is being visited. */
    void use(Tree tree, Name name) {
        long start = end(tree) - name.length();
        if (start < 0 || !text.startsWith(name.toString(), (int) start)) return;
        Element element = trees.getElement(getCurrentPath());
        if (element == null || element.asType().getKind() == TypeKind.ERROR || hasUnknownArgument()) {
            out.println("unjudged\t" + place(start));
        } else {
            used.add(Map.entry(place(start), element));
        }
    }

    /** With a type from a library that is not there, javac picks any overload. */
    boolean hasUnknownArgument() {
        TreePath call = getCurrentPath().getParentPath();
        return call.getLeaf() instanceof MethodInvocationTree invocation
            && invocation.getMethodSelect() == getCurrentPath().getLeaf()
            && invocation.getArguments().stream()
                .map(argument -> trees.getTypeMirror(new TreePath(call, argument)))
                .anyMatch(type -> type == null || type.getKind() == TypeKind.ERROR);
    }

    @Override public Void visitClass(ClassTree tree, Void none) {
        declare(tree, tree.getSimpleName(), (int) Math.max(((JCTree) tree).pos, end(tree.getModifiers())));
        return super.visitClass(tree, none);
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
        boolean isConstructor = tree.getReturnType() == null;
        var type = (ClassTree) getCurrentPath().getParentPath().getLeaf();
        declare(tree, isConstructor ? type.getSimpleName() : tree.getName(), ((JCTree) tree).pos);
        return super.visitMethod(tree, none);
    }

    @Override public Void visitNewClass(NewClassTree tree, Void none) {
        Tree type = tree.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : tree.getIdentifier();
        Name name = type instanceof MemberSelectTree member ? member.getIdentifier()
            : type instanceof IdentifierTree bare ? bare.getName() : null;
        if (name != null && tree.getClassBody() == null) use(type, name);
        else if (name != null && end(type) >= 0) out.println("unjudged\t" + place(end(type) - name.length()));
        return super.visitNewClass(tree, none);
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
        use(tree, tree.getName());
        return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        use(tree, tree.getIdentifier());
        return super.visitMemberSelect(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        use(tree, tree.getName());
        return super.visitMemberReference(tree, none);
    }
}
