// C# restates the headers' structs and enums. This writes each size, offset and value that the
// runtime has for them as an assertion, for the C compiler to judge.
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using PathShm;

internal static class Layouts
{
    private static readonly string[] NotInC =
        ["Answer`1", "ArcEdit", "Edit", "Label", "OffMeshLink", "Options", "Position", "Route"];

    private static readonly Dictionary<string, string> NamesInC = new()
    {
        ["ErrorText"] = "error",
        ["ErrorText.first"] = "message[0]",
        ["Info.Traits"] = "flags",
        ["Polygon.Traits"] = "flags",
        ["Place.Link"] = "flags",
        ["NodeState.At"] = "x",
        ["NativeBatch.Mark0"] = "mark[0]",
        ["NativeBatch.Mark1"] = "mark[1]",
        ["RelayReport.ReportedMicroseconds"] = "reported_us",
        ["RelayReport.LagMicroseconds"] = "lag_us",
    };

    private static readonly Dictionary<Type, string> Prefixes = new()
    {
        [typeof(ArcAction)] = "ARC_",
        [typeof(ChangeKind)] = "CHANGE_",
        [typeof(Corners)] = "CORNERS_",
        [typeof(Hex)] = "HEX_",
        [typeof(LinkEnds)] = "LINK_",
        [typeof(MapTraits)] = "MAP_",
        [typeof(PolygonTraits)] = "POLYGON_",
        [typeof(RelayState)] = "RELAY_",
        [typeof(Source)] = "SOURCE_",
    };

    private static string Snake(string name) =>
        Regex.Replace(name.Replace("Native", ""), "(?<=[a-z])[A-Z]", "_$0").ToLowerInvariant();

    private static void Assert(string inC, long value, string what) =>
        Console.WriteLine($"_Static_assert({inC} == {value}, \"{what} has {value} in C#\");");

    private static int SizeOf(Type type) => type.IsPointer
        ? nint.Size : (int)typeof(Unsafe).GetMethod("SizeOf")!.MakeGenericMethod(type).Invoke(null, null)!;

    /// <summary>Marshal.OffsetOf would describe a marshalled copy, and the binding makes none.</summary>
    private static int OffsetOf(FieldInfo field)
    {
        DynamicMethod method = new("", typeof(int), [], true);
        ILGenerator code = method.GetILGenerator();
        LocalBuilder value = code.DeclareLocal(field.DeclaringType!);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Sub);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null)!;
    }

    private static void WriteStruct(Type type)
    {
        string inC = "pathshm_" + NamesInC.GetValueOrDefault(type.Name, Snake(type.Name));
        Assert($"sizeof({inC})", SizeOf(type), type.Name);
        foreach (var field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
        {
            string name = Regex.Match(field.Name, @"\w+").Value, whole = $"{type.Name}.{name}";
            string member = NamesInC.GetValueOrDefault(whole, Snake(name));
            Assert($"offsetof({inC}, {member})", OffsetOf(field), whole);
            // A bool is the low byte of its number, and At stands for x, y and z.
            if (field.FieldType != typeof(bool) && member != "x")
                Assert($"sizeof((({inC} *)0)->{member})", SizeOf(field.FieldType), whole);
        }
    }

    private static void WriteEnum(Type type)
    {
        foreach (string name in Enum.GetNames(type).Where(name => name != "None"))
            Assert($"PATHSHM_{Prefixes.GetValueOrDefault(type)}{Snake(name).ToUpperInvariant()}",
                Convert.ToInt64(Enum.Parse(type, name)), $"{type.Name}.{name}");
    }

    public static void Write()
    {
        foreach (string header in new[] { "live", "mesh_build", "pairs" })
            Console.WriteLine($"#include <pathshm_{header}.h>");
        foreach (Type type in typeof(Cache).Assembly.GetTypes())
        {
            if (type.Namespace != "PathShm" || type.IsNested || NotInC.Contains(type.Name)) continue;
            if (type.IsEnum) WriteEnum(type);
            else if (type.IsValueType) WriteStruct(type);
        }
    }
}
